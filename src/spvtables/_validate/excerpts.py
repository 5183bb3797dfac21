"""The lines under a message: the instruction, its operand at fault, definitions and the source."""

from collections.abc import Callable

from spvtables._analysis.source.instruction_lines import SourceLocation
from spvtables._binary.tables.known import OP
from spvtables._core.errors import printable
from spvtables._disassembler.general_printer import format_any, operand_texts
from spvtables._validate.rules import Broken
from spvtables._validate.validation import Validation

_WIDEST = 160
_MOST_DEFINITIONS = 3


class Listing:
    """How a module's instructions are shown: by default disassembled, and numbered from 0."""

    def __init__(self, v: Validation) -> None:
        self._v = v

    def number(self, index: int) -> int:
        return index

    def line(self, index: int, at: int) -> tuple[str, range]:
        """An instruction's text, and the columns that its word `at` takes."""
        v = self._v
        words = v.snapshot.words[index]
        anatomy, context = v.anatomy(words), v.snapshot.context(words)
        places = (*anatomy.ids, anatomy.result) if anatomy.result else anatomy.ids
        names = {words[place]: v.name(words[place]) for place in places}
        bare_names = {id: name.removeprefix("%") for id, name in names.items()}
        text = format_any(words, context, bare_names)
        if anatomy.problem or not at:
            return text, range(0)
        if at == anatomy.result:
            return text, range(len(names[words[at]]))
        parts = operand_texts(words, anatomy.spans, context, bare_names)
        end = len(text)
        for part, (_, start, stop) in zip(parts[::-1], anatomy.spans[::-1], strict=False):
            if start <= at < stop:
                return text, range(end - len(part), end)
            end -= len(part) + 1
        return text, range(end - len(names[words[1]]), end) if anatomy.has_type else range(0)


ListingOf = Callable[[Validation], Listing]


def excerpt(
    v: Validation, listing: Listing, index: int, finding: Broken, source: SourceLocation | None
) -> str:
    words = v.snapshot.words[index]
    is_id = finding.at in v.anatomy(words).ids
    concerned = dict.fromkeys(((words[finding.at],) if is_id else ()) + finding.related)
    shown = [v.snapshot.position.get(id, index) for id in concerned if v.opcode_of(id) != OP.Label]
    shown = [each for each in shown if each != index][:_MOST_DEFINITIONS]
    width = 2 + max(len(str(listing.number(each))) for each in (index, *shown))

    text, columns = _fitted(*listing.line(index, finding.at))
    lines = [f"{listing.number(index):>{width}} | {text}"]
    if columns:
        lines.append(f"{'':>{width}} | {' ' * columns.start}{'^' * len(columns)}")
    for each in shown:
        lines.append(f"{listing.number(each):>{width}} | {_fitted(*listing.line(each, 0))[0]}")
    if source:
        quoted = f": {printable(source.text.strip(), _WIDEST)}" if source.text else ""
        lines.append(f"  from {printable(source.file, _WIDEST)}:{source.line}{quoted}")
    return "\n".join(lines)


def _fitted(text: str, columns: range) -> tuple[str, range]:
    """The text made safe for a terminal, and cut so that the columns still show."""
    start = columns.start - _WIDEST // 2 if columns.stop > _WIDEST else 0
    text = text.replace("\t", " ")
    before = "..." * (start > 0) + printable(text[max(start, 0) : columns.start])
    marked = printable(text[columns.start : columns.stop], _WIDEST)
    after = printable(text[columns.stop :], max(_WIDEST - len(before) - len(marked), 0))
    return before + marked + after, range(len(before), len(before) + len(marked))
