"""`compare_runs`: runs two modules on the same made-up inputs, and compares what they give."""
