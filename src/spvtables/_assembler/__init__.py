"""Text to binary."""
