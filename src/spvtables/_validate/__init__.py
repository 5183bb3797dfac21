"""Whether a module is valid. docs/validation.md says what is checked."""
