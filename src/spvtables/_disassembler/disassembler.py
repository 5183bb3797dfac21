"""Binary to text, as `spirv-dis` writes it."""

from __future__ import annotations

from spvtables._binary import framing
from spvtables._binary.analysis import Analysis
from spvtables._binary.context import lead_of
from spvtables._binary.header import version_of, version_word
from spvtables._core.errors import DecodeError
from spvtables._core.limits import MAX_INPUT_SIZE
from spvtables._disassembler.general_printer import format_any
from spvtables._disassembler.names import NAMING_OPCODES, choose_names
from spvtables._disassembler.outline import Outline
from spvtables._disassembler.printer import Printer
from spvtables._generated.release import GENERATORS, VERSION
from spvtables._generated.roles import SECTIONS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spvtables._binary.framing import Binary
    from spvtables._binary.instruction import Instruction
    from spvtables._binary.module import Module

# A list is quicker to read, by a tenth on a small shader, but not worth allocating for libclc.
_FEW_WORDS = 1 << 16
_USE_EXACT = "--exact (exact=True) prints it anyway"


def disassemble(
    data: Module | Binary,
    *,
    friendly_names: bool = True,
    header: bool = True,
    indent: bool = True,
    color: bool = False,
    comment: bool = False,
    offsets: bool = False,
    nested_indent: bool = False,
    reorder_blocks: bool = False,
    handle_unknown_opcodes: bool = False,
    exact: bool = False,
    max_size: int = MAX_INPUT_SIZE,
) -> str:
    """The assembly text of a module or its bytes. The options are those of `spirv-dis`.

    With `exact`, any module that decodes is printed, in a form that `assemble(exact=True)` turns
    back into the same bytes: always with its header, with numeric ids, and in the binary's order.
    Bytes of a string that are not UTF-8 appear as surrogates; write such text with
    `errors="surrogateescape"`.

    >>> from spvtables import assemble
    >>> print(disassemble(assemble("%1 = OpTypeFloat 32"), header=False, indent=False), end="")
    %float = OpTypeFloat 32
    """
    words, byte_order = framing.as_words(_bytes_of(data, max_size))
    outline = Outline(words.tolist() if len(words) < _FEW_WORDS else words, NAMING_OPCODES)
    printer: Printer
    if exact:
        from spvtables._disassembler.exact_printer import ExactPrinter

        printer = ExactPrinter(outline, indent=indent, color=color)
    else:
        _refuse_like_the_reference(outline)
        unknown = handle_unknown_opcodes
        names = choose_names(outline, skip_malformed=unknown) if friendly_names else {}
        printer = Printer(outline, names, indent=indent, color=color, handle_unknown=unknown)

    reorder = reorder_blocks and not exact
    if comment or offsets or nested_indent or reorder:
        from spvtables._disassembler.page import Layout

        body = Layout(
            printer, comment=comment, offsets=offsets, nested=nested_indent, reorder=reorder
        ).page()
    else:
        body = ["\n".join(lines) for lines in printer.batches() if lines]
    first = _header_lines(outline.words) if header or exact else []
    return "\n".join([*first, *printer.header_comments(byte_order), *body, ""])


class _FriendlyNames(Analysis):
    def __init__(self, module: Module) -> None:
        words = framing.as_words(_bytes_of(module, 0))[0]
        self.names = choose_names(Outline(words, NAMING_OPCODES), skip_malformed=True)

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        return not any(each._number in SECTIONS for each in (*added, *removed))


def format_in_module(module: Module, instruction: Instruction) -> str:
    return format_any(instruction.words, instruction._context, _FriendlyNames.of(module).names)


def friendly_name(module: Module, id: int) -> str:
    """What `format_in_module` prints for an id, less the percent sign."""
    return _FriendlyNames.of(module).names.get(id, str(id)).removeprefix("%")


def generator_name(generator: int) -> str:
    """A header's generator word, as "tool; version"."""
    tool, version = divmod(generator, 1 << 16)
    return f"{GENERATORS.get(tool, f'Unknown({tool})')}; {version}"


def _bytes_of(data: Module | Binary, max_size: int) -> bytes:
    if not isinstance(data, bytes):  # Bytes need none of the modules below.
        from spvtables._binary.codec import encode
        from spvtables._binary.module import Module

        if isinstance(data, Module):
            return encode(data)
    return framing.as_bytes(data, max_size)


def _header_lines(words: Sequence[int]) -> list[str]:
    _, version, generator, bound, schema = words[: framing.HEADER_WORDS]
    return [
        "; SPIR-V",
        "; Version: {}.{}".format(*version_of(version)),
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
