"""Binary to text, as `spirv-dis` writes it."""

from __future__ import annotations

from spvtables._binary.operands.context import lead_of
from spvtables._binary.words import framing
from spvtables._binary.words.framing import version_of, version_word
from spvtables._core.errors import DecodeError
from spvtables._core.limits import MAX_INPUT_SIZE
from spvtables._disassembler.ink import pen_for
from spvtables._disassembler.names import choose_names
from spvtables._disassembler.outline import Outline
from spvtables._disassembler.printer import Printer
from spvtables._generated.release import GENERATORS, VERSION

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Container, Mapping, Sequence

    from spvtables._binary.module import Module
    from spvtables._binary.words.framing import Binary

# A list is quicker to read, by a tenth on a small shader, but not worth allocating for libclc.
_FEW_WORDS = 1 << 16
_USE_EXACT = "--exact (exact=True) prints it anyway"


class Style:
    """The options of `disassemble`. It is no dataclass, whose import would double the start-up."""

    friendly_names = header = indent = True
    color = comment = offsets = nested_indent = reorder_blocks = False
    handle_unknown_opcodes = exact = False


def disassemble(
    data: Module | Binary,
    *,
    friendly_names: bool = True,
    stable_names: bool = False,
    header: bool = True,
    indent: bool = True,
    color: bool = False,
    comment: bool = False,
    offsets: bool = False,
    nested_indent: bool = False,
    reorder_blocks: bool = False,
    handle_unknown_opcodes: bool = False,
    exact: bool = False,
    source: bool = False,
    function: int | str | None = None,
    max_size: int = MAX_INPUT_SIZE,
) -> str:
    """The assembly text of a module, as `spirv-dis` prints it.

    Bytes of a string that are not UTF-8 appear as surrogates, so write the text with
    `errors="surrogateescape"`.

    Args:
        data: A module, or its bytes or words.
        friendly_names: Name ids after their `OpName`, type or value, and not by number.
        stable_names: Name every id after its content and its position instead, so that the texts
            of two builds differ in few lines.
        header: Start with comments that give the version, the generator and the bound.
        indent: Line the opcodes up in one column.
        color: Add the escape codes of a terminal's colours.
        comment: Add headings, and repeat each id's decorations beside its definition.
        offsets: Add each instruction's byte offset.
        nested_indent: Indent blocks by their structured control flow.
        reorder_blocks: Print blocks in the order of their control flow.
        handle_unknown_opcodes: Print what does not fit the grammar as `OpUnknown`.
        exact: Print any module that decodes, so that `assemble(exact=True)` restores each byte.
            The text then always has its header, numeric ids, and the binary's order.
        source: Put each line of the shader's source, as a comment, above its instructions.
        function: Print only the function of this name or id, and the declarations that it needs.
        max_size: The most bytes to accept.

    Raises:
        DecodeError: The input is too large or is no module. Without `exact`, also if it has the
            id 0, an id defined twice, an unknown version, or words that do not fit the grammar.
        SpirvError: `function` names no function, or several.

    >>> from spvtables import assemble
    >>> print(disassemble(assemble("%1 = OpTypeFloat 32"), header=False, indent=False), end="")
    %float = OpTypeFloat 32
    """
    style = Style()
    style.friendly_names, style.header, style.indent = friendly_names, header, indent
    style.color, style.comment, style.offsets = color, comment, offsets
    style.nested_indent, style.reorder_blocks = nested_indent, reorder_blocks and not exact
    style.handle_unknown_opcodes, style.exact = handle_unknown_opcodes, exact
    binary = _bytes_of(data, max_size)
    names = notes = only = None
    # These two reach up to the layers that answer them, which load on first use.
    if stable_names and not exact:
        from spvtables._compare.stable.names import names_of

        names = names_of(binary)
    if source or function is not None:
        from spvtables._analysis.source.listing_excerpts import notes_and_choice

        notes, only = notes_and_choice(binary, source, function)
    return listing(binary, style, names=names, notes=notes, only=only)


def listing(
    binary: bytes,
    style: Style,
    *,
    names: Mapping[int, str] | None = None,
    notes: Mapping[int, Sequence[str]] | None = None,
    only: Container[int] | None = None,
) -> str:
    """The text of a binary, for `disassemble` and for callers that add to it.

    `names` replaces the friendly names; they have no "%", and must be distinct and fit for an id.
    `notes` has the texts of comment lines to put above instructions, each a single printable line.
    `only` chooses the instructions to show. Both go by an instruction's index in the module.
    """
    words, byte_order = framing.as_words(binary)
    outline = Outline(words.tolist() if len(words) < _FEW_WORDS else words)
    printer = _printer(outline, style, names)
    is_laid_out = style.comment or style.offsets or style.nested_indent or style.reorder_blocks
    if is_laid_out or notes or only is not None:
        # Imported here to save start-up time.
        from spvtables._disassembler.page import Page

        body = list(Page(printer, style).texts(notes or {}, only))
    else:
        body = list(map("\n".join, printer.batches()))
    first = _header_lines(outline.words) if style.header or style.exact else []
    return "\n".join([*first, *printer.header_comments(byte_order), *body, ""])


def _printer(outline: Outline, style: Style, names: Mapping[int, str] | None) -> Printer:
    pen = pen_for(bool(style.color), bool(style.indent), bool(style.nested_indent))
    if style.exact:
        # Imported here to save start-up time.
        from spvtables._disassembler.exact_printer import ExactPrinter

        return ExactPrinter(outline, pen)
    _refuse_like_the_reference(outline)
    unknown = style.handle_unknown_opcodes
    if names is None:
        names = choose_names(outline, skip_malformed=unknown) if style.friendly_names else {}
    return Printer(outline, names, pen, handle_unknown=unknown)


def generator_name(generator: int) -> str:
    """A header's generator word, as "tool; version"."""
    tool, version = divmod(generator, 1 << 16)
    return f"{GENERATORS.get(tool) or f'Unknown({tool})'}; {version}"


def _bytes_of(data: Module | Binary, max_size: int) -> bytes:
    if not isinstance(data, bytes):
        # Imported here to save start-up time: bytes need neither.
        from spvtables._binary.codec import encode
        from spvtables._binary.module import Module

        if isinstance(data, Module):
            return encode(data)
    return framing.as_bytes(data, max_size)


def _header_lines(words: Sequence[int]) -> list[str]:
    _, version, generator, bound, schema = words[: framing.HEADER_WORDS]
    major, minor = version_of(version)
    return [
        "; SPIR-V",
        f"; Version: {major}.{minor}",
        f"; Generator: {generator_name(generator)}",
        f"; Bound: {bound}",
        f"; Schema: {schema}",
    ]


def _refuse_like_the_reference(outline: Outline) -> None:
    words = outline.words
    version = version_of(words[1])
    if not (1, 0) <= version <= VERSION or words[1] != version_word(version):
        raise DecodeError(
            "the header's version, {}.{} ({:#010x}), is not one from 1.0 to {}.{}; ".format(
                *version, words[1], *VERSION
            )
            + _USE_EXACT,
            4,
        )
    if outline.redefinitions:
        at = outline.redefinitions[0]
        message = f"%{words[at + lead_of(words[at])]} is defined more than once; {_USE_EXACT}"
        raise framing.fault_at(words, at, message)
