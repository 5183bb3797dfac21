"""Finds an extended instruction set by the name that imports it."""

from spvtables._core.slot import Rows, Slot, Slots
from spvtables._generated.ext_calls import EXT_CALLS
from spvtables._generated.roles import SETS_PRINTED_BY_NUMBER

NON_SEMANTIC_PREFIX = "NonSemantic."
NON_SEMANTIC_EXTENSION = "SPV_KHR_non_semantic_info"
_ANY_IDS = (Slot("id", "IdRef", "*", ""),)


class ExtSet:
    """`module` is empty for a non-semantic set that has no grammar."""

    __slots__ = ("_calls", "_rows", "by_number", "module", "pattern", "table", "tail")

    def __init__(self, module: str, pattern: str, calls: dict[int, tuple[str, int, int]]) -> None:
        self.module = module
        self.table = f"{module}.Op"
        self.pattern = pattern
        self.by_number = pattern in SETS_PRINTED_BY_NUMBER
        # Any instruction of a non-semantic set, known or not, may go on with more ids.
        self.tail: Slots = _ANY_IDS if pattern.startswith(NON_SEMANTIC_PREFIX) else ()
        self._calls = calls
        self._rows: Rows | None = None

    @property
    def rows(self) -> Rows:
        if self._rows is None:
            # Imported here to save start-up time: the specialised paths do without.
            from spvtables._generated.ext_sets import EXT_SETS

            self._rows = EXT_SETS.get(self.module, {})
        return self._rows

    def name_for_ids(self, number: int, count: int) -> str:
        """The instruction's name if it takes `count` ids and nothing else; otherwise empty."""
        name, fewest, most = self._calls.get(number, ("", 0, 0))
        return name if fewest <= count <= most else ""

    def operands(self, number: int) -> Slots | None:
        row = self.rows.get(number)
        if row and self.by_number:
            # The reference knows nothing of this set, and so insists on no operand.
            return (
                *(Slot(s.role, s.kind, s.quantifier or "~", s.name) for s in row[1]),
                *self.tail,
            )
        return row[1] + self.tail if row else self.tail or None


SETS_BY_MODULE = {module: ExtSet(module, *row) for module, row in EXT_CALLS.items()}
_BY_PATTERN = {each.pattern: each for each in reversed(SETS_BY_MODULE.values())}
_BY_PREFIX = [(name[:-1], each) for name, each in _BY_PATTERN.items() if name.endswith("*")]
_BY_PREFIX.sort(key=lambda item: -len(item[0]))
_BY_PREFIX.append((NON_SEMANTIC_PREFIX, ExtSet("", f"{NON_SEMANTIC_PREFIX}*", {})))


def find_set(import_name: str) -> ExtSet | None:
    if import_name in _BY_PATTERN:
        return _BY_PATTERN[import_name]
    for prefix, each in _BY_PREFIX:
        if import_name.startswith(prefix):
            return each
    return None
