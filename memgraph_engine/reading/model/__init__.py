"""The second reader: a language model, and the checks on what it gives."""
