"""Text to binary, as `spirv-as` writes it."""

import re
import sys
from array import array
from collections import defaultdict
from itertools import count, filterfalse

from spvtables._assembler.bare_text import plain_batches
from spvtables._assembler.fast_encoder import FastEncoder
from spvtables._assembler.general_encoder import Encoder
from spvtables._assembler.lexer import Refusal, leading_comments, locate, token_matches, tokenize
from spvtables._assembler.literals import parse_unsigned
from spvtables._assembler.targets import stated_version, target_version
from spvtables._binary.tables.spellings import KNOWN_TAGS
from spvtables._binary.words.framing import MAGIC_BYTES, swap_bytes, version_word
from spvtables._core.errors import AssemblyError, brief, too_large
from spvtables._core.limits import MAX_INPUT_SIZE, MAX_WORD
from spvtables._core.text import as_text
from spvtables._generated.release import GENERATORS, MAGIC, TAG

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from typing import Any

# The same bytes as the reference's means its generator word too.
_GENERATOR = next(
    number << 16 for number, name in GENERATORS.items() if name.endswith("SPIR-V Tools Assembler")
)
_NUMERIC_ID = re.compile(r"%[0-9][A-Za-z0-9_]*")


def assemble(
    text: str | bytes,
    *,
    target_env: str | None = None,
    preserve_numeric_ids: bool = False,
    exact: bool = False,
    max_size: int = MAX_INPUT_SIZE,
) -> bytes:
    """The binary for assembly text, as `spirv-as` writes it.

    Args:
        text: The assembly. Bytes are read as UTF-8.
        target_env: An environment such as "vulkan1.3", which sets the version. Without it, a
            leading `; Version:` comment does, or else the version is the newest.
        preserve_numeric_ids: Keep `%12` as the id 12, and give named ids the numbers left over.
        exact: Restore the header, ids, byte order and padding of text that came from
            `disassemble(exact=True)`, edited or not.
        max_size: The greatest length of text to accept.

    Raises:
        AssemblyError: The text is too large or does not assemble. The error says where.
        UnknownNameError: There is no such `target_env`.

    >>> len(assemble("OpCapability Shader", target_env="vulkan1.1"))
    28
    """
    return Assembly(text, target_env, preserve_numeric_ids, exact, max_size).binary


class Assembly:
    """One run of the assembler."""

    def __init__(
        self,
        text: str | bytes,
        target_env: str | None,
        preserve_numeric_ids: bool,
        exact: bool,
        max_size: int,
    ) -> None:
        if not isinstance(text, (str, bytes, bytearray)):
            raise TypeError(f"expected assembly text, not {type(text).__name__}")
        if len(text) > max_size:
            raise AssemblyError(too_large("the text", max_size))
        text = text if isinstance(text, str) else as_text(bytes(text), "utf-8")
        self._text = text.removeprefix("\ufeff")
        version = None if target_env is None else target_version(target_env)
        try:
            _check_is_text(self._text)
            self.binary = (
                self._exact(version) if exact else self._plain(version, preserve_numeric_ids)
            )
        except Refusal as refusal:
            # Its traceback holds every token, which a caller that keeps the error should not pay for.
            refusal.__traceback__ = None
            raise _explained(*locate(self._text, [refusal])) from None

    @property
    def text(self) -> str:
        return self._text

    @property
    def ids(self) -> dict[str, int]:
        """The number of each id, by its name with the percent sign."""
        return self._encoder.ids

    def warnings(self) -> list[AssemblyError]:
        """What assembles, but is probably not what was meant."""
        return locate(self._text, _undefined_ids(self._text))

    def _plain(self, version: tuple[int, int] | None, preserve_numeric_ids: bool) -> bytes:
        version = version or stated_version(self._text)
        fixed = _numeric_ids(self._text) if preserve_numeric_ids else {}
        if len(set(fixed.values())) < len(fixed):
            # The reference first reads the text with %1 and %01 as two ids, and may refuse it.
            self._encode({}, 1, version, TAG)
        highest = self._encode(fixed, 1, version, TAG)
        header = [MAGIC, version_word(version), _GENERATOR, self._bound_above(max(highest, 0)), 0]
        return _to_bytes(header, self._encoder.packed(), "little")

    def _exact(self, version: tuple[int, int] | None) -> bytes:
        # Imported here to save start-up time.
        from spvtables._assembler.exact_header import read_exact_header

        # Exact text never has a carriage return in a string, so any that is there came with saving.
        self._text = self._text.replace("\r\n", "\n").replace("\r", "\n")
        stored = read_exact_header(leading_comments(self._text))
        if stored.tag not in KNOWN_TAGS:
            raise Refusal(
                f"this text was written with the grammar {brief(stored.tag)}, of which this "
                f"spvtables has no record, so its names may mean other numbers. Upgrade spvtables, "
                f"or write grammar={TAG} here to read them as they are today",
                position=stored.tag_position,
            )
        fixed = _numeric_ids(self._text)
        # A new id must not take a number that only raw words mention.
        first_free = max([stored.highest_id, 0, *fixed.values()]) + 1
        highest = self._encode(fixed, first_free, None, stored.tag)
        bound = self._bound_above(highest) if highest > stored.highest_id else stored.bound
        version_field = version_word(version) if version else stored.version_word
        header = [MAGIC, version_field, stored.generator, bound, stored.schema]
        return _to_bytes(header, self._encoder.packed(), stored.byte_order) + bytes(
            4 * stored.padding
        )

    def _encode(
        self, fixed: dict[str, int], first_free: int, version: tuple[int, int] | None, tag: str
    ) -> int:
        """Fills `_encoder`, and returns the highest id."""
        fast = FastEncoder(_id_table(fixed, first_free), version, tag)
        self._encoder: Encoder = fast
        if tag != TAG or not fast.encode_text(self._text):
            self._encoder = Encoder(_id_table(fixed, first_free), version, tag)
            self._encoder.encode(tokenize(self._text))
        return self._encoder.highest_id()

    def _bound_above(self, highest: int) -> int:
        if highest >= MAX_WORD:
            ids = self._encoder.ids
            match = next(m for m in token_matches(self._text) if ids.get(m[1], 0) >= MAX_WORD)
            message = f"{brief(match[1])} leaves no room for a bound above it"
            raise Refusal(message, position=match.start())
        return highest + 1


def _id_table(fixed: dict[str, int], first_free: int) -> dict[str, int]:
    """It gives a name that it has not seen the next number that is free."""
    taken = set(fixed.values())
    free = filterfalse(taken.__contains__, count(first_free)) if taken else count(first_free)
    table: dict[Any, int] = defaultdict(free.__next__, fixed)
    # A dict that has only ever had strings for keys does not store their hashes, and so visits a
    # key's object at each collision. With them, look-ups in a large table take a quarter less.
    table[None] = 0
    del table[None]
    return table


def _explained(error: AssemblyError) -> AssemblyError:
    if "\\x1b[" not in error.excerpt:
        return error
    message = "the text holds terminal colour codes; disassemble with --no-color"
    return AssemblyError(message, error.line, error.column, error.excerpt)


def _check_is_text(text: str) -> None:
    if not text:
        raise AssemblyError("the text is empty")
    if text[:4].encode("utf-8", "replace") in MAGIC_BYTES:
        raise AssemblyError("this is already a binary module; to read it, use `spvtables dis`")
    if "\0" in text[:4]:
        raise AssemblyError("the text is not UTF-8; for UTF-16 pass --encoding utf-16")
    if (position := text.find("\0")) >= 0:
        raise Refusal("the text holds a NUL character", position=position)


def _numeric_ids(text: str) -> dict[str, int]:
    names = {name for batch in plain_batches(text, {}) for name in _NUMERIC_ID.findall(batch)}
    numbers = {name: parse_unsigned(name[1:], 32) for name in names}
    return {name: number for name, number in numbers.items() if number is not None}


def _undefined_ids(text: str) -> list[Refusal]:
    plain = "".join(plain_batches(text, {}))
    if "!" in plain or "OpUnknown" in plain:
        return []  # Raw words may define any id.
    tokens = plain.split()
    defined = {tokens[at - 1] for at, token in enumerate(tokens) if token == "="}
    undefined = {token for token in set(tokens) - defined if token[0] == "%"}
    refusals = []
    for at, token in enumerate(tokenize(text) if undefined else ()):
        if token in undefined:
            undefined.remove(token)
            refusals.append(Refusal(f"{brief(token)} is used, but never defined", token=at))
    return refusals


def _to_bytes(header: list[int], words: "array[int]", byte_order: str) -> bytes:
    data = b"".join([array("I", header), words])
    return data if byte_order == sys.byteorder else swap_bytes(data)
