"""What several stages need together, and whether they link."""
