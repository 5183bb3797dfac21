"""What a module means. Each question has one home here."""
