"""The generator's one error."""


class CodegenError(Exception):
    """Generation or an upgrade cannot go on; the message says what to do."""
