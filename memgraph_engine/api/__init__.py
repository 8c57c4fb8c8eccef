"""The groups of the public API that hang off Memory, and the checks on its arguments."""
