"""Binary to text."""
