"""Reads the comments in which exact text keeps what assembly cannot say.

docs/text.md has the format.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from spvtables._assembler.lexer import Refusal
from spvtables._binary.words.framing import RESERVED_VERSION_BYTES, version_word
from spvtables._core.errors import brief
from spvtables._core.limits import MAX_WORD
from spvtables._core.text import EXACT_FORMAT

if TYPE_CHECKING:
    from collections.abc import Iterable

    from spvtables._binary.words.framing import ByteOrder

_COMMENT = re.compile(r";\s*(Exact|Version|Bound|Schema):(.*)", re.DOTALL)
_NUMBER = r"0x[0-9a-fA-F]{1,8}|0|[1-9][0-9]{0,9}"
_FIELDS = {
    "format": r"\d+",
    "grammar": r"\S+",
    "generator": _NUMBER,
    "reserved": _NUMBER,
    "byte-order": "little|big",
    # One digit for each word, so that no number in the text can ask for memory.
    "padding": "0*",
    "highest-id": _NUMBER,
    "Version": r"(?:25[0-5]|2[0-4]\d|1?\d?\d)\.(?:25[0-5]|2[0-4]\d|1?\d?\d)",
    "Bound": _NUMBER,
    "Schema": _NUMBER,
}
_REQUIRED = ("format", "grammar", "generator", "Version", "Bound", "Schema")


@dataclass(frozen=True)
class ExactHeader:
    """`highest_id` is the highest that does not call for a higher bound."""

    tag: str
    tag_position: int
    version_word: int
    generator: int
    bound: int
    schema: int
    byte_order: ByteOrder
    padding: int
    highest_id: int


def read_exact_header(comments: Iterable[re.Match[str]]) -> ExactHeader:
    """From the comments before the first instruction."""
    found: dict[str, tuple[str, int]] = {}
    for comment in comments:
        if match := _COMMENT.fullmatch(comment[1]):
            pairs = [(match[1], "", match[2].strip())]
            if match[1] == "Exact":
                pairs = [field.partition("=") for field in match[2].split()]
            # A user's own notes may look like ours, which are those nearest to "Exact".
            stated = {key: (value, comment.start(1)) for key, _, value in pairs}
            found = {**stated, **found} if "format" in found else {**found, **stated}
    if "format" not in found:
        raise Refusal(
            "this is not exact text: it lacks the '; Exact:' comment that "
            "`spvtables dis --exact` writes before the first instruction",
            position=0,
        )
    version, position = found["format"]
    if version != EXACT_FORMAT:
        raise Refusal(
            f"exact text of format {brief(version)} needs a newer spvtables", position=position
        )
    for key in _REQUIRED:
        if key not in found:
            raise Refusal(f"the header of this exact text lacks its {key}", position=position)
    for key, (value, at) in found.items():
        is_valid = key in _FIELDS and re.fullmatch(_FIELDS[key], value, re.ASCII)
        if not is_valid or (_FIELDS[key] == _NUMBER and int(value, 0) > MAX_WORD):
            raise Refusal(f"the header cannot have {brief(key)} as {brief(value)}", position=at)

    values = {key: value for key, (value, _) in found.items()}
    major, minor = map(int, values["Version"].split("."))
    reserved = int(values.get("reserved", "0"), 0) & RESERVED_VERSION_BYTES
    bound = int(values["Bound"], 0)
    return ExactHeader(
        *found["grammar"],
        version_word=version_word((major, minor)) | reserved,
        generator=int(values["generator"], 0),
        bound=bound,
        schema=int(values["Schema"], 0),
        byte_order="big" if values.get("byte-order") == "big" else "little",
        padding=len(values.get("padding", "")),
        highest_id=max(bound - 1, int(values.get("highest-id", "-1"), 0)),
    )
