"""Keeps a valid module valid: what it was valid for, and whether an edit can change that."""
