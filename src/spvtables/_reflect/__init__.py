"""What a module takes from the host."""
