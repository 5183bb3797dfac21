"""The disassembler's first pass: where instructions start, and where ids are defined."""

from __future__ import annotations

from spvtables._binary.operands.context import Context, Source, lead_of
from spvtables._binary.operands.layouts import is_worth_remembering
from spvtables._binary.words import framing
from spvtables._disassembler.names import NAMING_OPCODES

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from array import array
    from collections.abc import Callable, Sequence

    Places = list[int] | array[int]
    Definitions = Places | dict[int, int]
    # The word count, the lead, and whether the instruction may suggest a name.
    Kind = tuple[int, int, bool]

_KINDS: dict[int, Kind] = {}


class Outline:
    """The places, in words, of a module's instructions.

    `starts` has them all, `naming` those that may suggest a name, and `redefinitions` those that
    repeat a result.

    `definitions` gives the start of an id's first definition. It is a sequence, with 0 for none,
    where all ids are below a bound that the module's length justifies. `literals` keeps, by
    result, the constants that naming has already printed, and `calls` the text of an extended
    instruction by its set, number and length.
    """

    def __init__(self, words: Sequence[int]) -> None:
        self.words = words
        self.literals: dict[int, str] = {}
        self.calls: dict[tuple[int, int, int], str] = {}
        self.redefinitions: list[int] = []
        results = None
        if words[framing.BOUND_WORD] <= len(words):
            results = self._survey(_places(words, words[framing.BOUND_WORD]))
        if results is None:
            results = self._survey({})
        if results is None or self.end > len(words):
            raise framing.overrun(words, self.starts[-1])
        framing.check_padding(words, self.end)
        self.padding = len(words) - self.end
        found = self.definitions
        if len(found) - (0 if isinstance(found, dict) else found.count(0)) < results:
            self._keep_first_definitions()
        self.definition_of = _look_up_in(self.definitions)
        self.context = Source(words, self.definition_of).context

    def _survey(self, definitions: Definitions) -> int | None:
        """The number of results; None if one lies outside the sequence, or past the end."""
        words = self.words
        starts = _places(words, 0)
        naming: list[int] = []
        kinds = _KINDS
        self.definitions, self.starts, self.naming = definitions, starts, naming
        at, without_result = framing.HEADER_WORDS, 0
        try:
            while True:  # Running off the end is quicker than a test for each instruction.
                try:
                    count, lead, may_name = kinds[words[at]]
                except KeyError:
                    if not framing.can_start_instruction(words[at]):
                        break
                    count, lead, may_name = _kind_of(words[at])
                starts.append(at)
                if lead:
                    definitions[words[at + lead]] = at
                else:
                    without_result += 1
                if may_name:
                    naming.append(at)
                at += count
        except IndexError:
            if at < len(words):
                return None
        self.end = at
        return len(starts) - without_result

    def words_at(self, at: int) -> list[int]:
        return [*self.words[at : at + (self.words[at] >> 16)]]

    def context_of(self, result: int) -> Context:
        return self.context(self.definitions[result])

    def _keep_first_definitions(self) -> None:
        first: dict[int, int] = {}
        self.definitions = first
        for at in self.starts:
            lead = lead_of(self.words[at])
            if lead and first.setdefault(self.words[at + lead], at) != at:
                self.redefinitions.append(at)


def _places(words: Sequence[int], count: int) -> Places:
    """Zeros. For a large module, whose words are no list, an array saves a tenth of the time."""
    if isinstance(words, list):
        return [0] * count
    # Imported here to save start-up time.
    from array import array

    return array("I", [0]) * count


def _kind_of(head: int) -> Kind:
    kind = head >> 16, lead_of(head), head & 0xFFFF in NAMING_OPCODES
    if is_worth_remembering(head):
        _KINDS[head] = kind
    return kind


def _look_up_in(definitions: Definitions) -> Callable[[int], int]:
    """Not a method, since the `Source` that keeps it would then tie the outline into a cycle."""

    def definition_of(id: int) -> int:
        try:
            return definitions[id]
        except LookupError:
            return 0

    return definition_of
