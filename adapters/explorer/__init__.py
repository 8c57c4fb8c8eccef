"""The explorer: a page of `mge serve`. Its script and styles are in page/, and need no build."""
