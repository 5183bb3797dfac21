"""What constants are worth."""
