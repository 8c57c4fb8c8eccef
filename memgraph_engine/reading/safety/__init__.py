"""What must not be stored as it is: secrets and planted instructions."""
