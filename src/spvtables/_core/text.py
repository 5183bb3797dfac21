"""What the readers and the writers of text share."""

from spvtables._core.errors import SpirvError, brief

# The version of the comments in exact text. docs/text.md describes them.
EXACT_FORMAT = "1"


def as_text(data: bytes, encoding: str) -> str:
    """Stray bytes are kept, because a literal string may hold half a character."""
    try:
        return data.decode(encoding, "surrogateescape")
    except (UnicodeError, LookupError) as error:
        raise SpirvError(f"the input cannot be read as {brief(encoding)}: {error}") from None
