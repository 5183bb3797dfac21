"""What a type is made of, what it is called, and how it lies in memory."""
