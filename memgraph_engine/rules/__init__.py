"""Pure rules: no database and no model."""
