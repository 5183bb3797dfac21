"""Runs a shader with checks. Every value is an array with one lane for each invocation."""
