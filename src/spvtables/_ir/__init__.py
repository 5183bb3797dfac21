"""The form in which a valid module is transformed or run: `lower` it, change it, and `lift` it."""
