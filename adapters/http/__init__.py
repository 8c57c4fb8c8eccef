"""`mge serve`. app.py says how to add routes. Nothing is imported here, so that `address` loads at once."""
