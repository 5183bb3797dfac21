"""What makes a `Module` a list that can be edited."""
