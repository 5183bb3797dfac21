"""Values that have one lane for each invocation, and arithmetic on them."""
