"""Every query, in named files."""
