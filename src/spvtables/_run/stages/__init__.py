"""Which invocations a run has, and what each is given."""
