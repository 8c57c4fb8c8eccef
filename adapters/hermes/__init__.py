"""The memory provider for Hermes. Nothing is imported here: Hermes loads every provider merely to list them."""
