"""The fault run. docs/reliability.md says what it does and what it demands."""
