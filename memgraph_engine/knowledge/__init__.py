"""Documents and data catalogues, kept beside memory."""
