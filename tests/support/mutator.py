"""Makes one small change to a module, at an instruction that is chosen by its opcode."""

import struct
from collections import defaultdict

import spvtables as spv
from spvtables import grammar
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.operands.walker import following
from spvtables._generated.enumerants import ENUMERANTS
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.masks import MASKS

_ALIKE = defaultdict(list)
for _number, (_, _lead, _slots) in INSTRUCTIONS.items():
    _ALIKE[_lead, tuple(slot.role for slot in _slots if not slot.quantifier)].append(_number)


class Mutator:
    """`mutant(random)` gives a binary and a sentence that says what was changed."""

    def __init__(self, binary):
        self.snapshot = Snapshot.of(spv.decode(binary))
        self._ids = list(self.snapshot.position)
        self._by_kind = defaultdict(list)
        for index, words in enumerate(self.snapshot.words):
            anatomy = self.snapshot.anatomy(words)
            self._by_kind[anatomy.opcode, anatomy.ext_set and words[4]].append(index)
        self._ids_by_opcode = defaultdict(list)
        for id in self._ids:
            self._ids_by_opcode[self.snapshot.definitions[id][0] & 0xFFFF].append(id)

    @property
    def kinds(self):
        """The opcodes, and extended instructions, that the module has."""
        return list(self._by_kind)

    def mutant(self, random, kind=None):
        changes = [self._id] * 6 + [self._enumerant, self._opcode, self._number] * 2
        changes += [self._delete, self._move, self._repeat, self._shorten]
        while True:
            rows = list(self.snapshot.words)
            index = random.choice(self._by_kind[kind or random.choice(self.kinds)])
            change = random.choice(changes)
            change(random, rows, index)
            if rows != self.snapshot.words:
                header = list(self.snapshot.header.words)
                header[3] += 1
                words = [*header, *(word for row in rows for word in row)]
                name = INSTRUCTIONS.get(self.snapshot.words[index][0] & 0xFFFF, "?")[0]
                said = f"{change.__name__[1:]} at instruction {index}, {name}"
                return struct.pack(f"<{len(words)}I", *words), said

    def _id(self, random, rows, index):
        if places := self.snapshot.anatomy(rows[index]).ids:
            at = random.choice(places)
            like = self._ids_by_opcode[self.snapshot.definitions[rows[index][at]][0] & 0xFFFF]
            earlier = [id for id in self._ids if self.snapshot.position[id] < index]
            choices = random.choice([like, like, earlier, earlier, self._ids])
            rows[index] = _with(rows[index], at, [random.choice(choices or self._ids)])

    def _opcode(self, random, rows, index):
        words = rows[index]
        anatomy = self.snapshot.anatomy(words)
        if anatomy.ext_set and anatomy.ext_set.rows:
            roles = {
                number: [slot.role for slot in row[1]]
                for number, row in anatomy.ext_set.rows.items()
            }
            alike = [number for number in roles if roles[number] == roles.get(words[4])]
            rows[index] = _with(words, 4, [random.choice(alike or [words[4]])])
        elif anatomy.opcode in INSTRUCTIONS:
            _, lead, slots = INSTRUCTIONS[anatomy.opcode]
            alike = _ALIKE[lead, tuple(slot.role for slot in slots if not slot.quantifier)]
            # Most opcodes need a capability, which would hide every other rule.
            needs = grammar.instruction(anatomy.opcode).capabilities
            near = [each for each in alike if grammar.instruction(each).capabilities in ((), needs)]
            opcode = random.choice(near if random.random() < 0.9 else alike)
            rows[index] = (words[0] & ~0xFFFF | opcode, *words[1:])

    def _enumerant(self, random, rows, index):
        words = rows[index]
        spans = [
            each for each in self.snapshot.anatomy(words).spans if each[0].role in ("enum", "mask")
        ]
        if not spans:
            return
        slot, at, _ = random.choice(spans)
        values = sorted(ENUMERANTS[slot.kind] if slot.role == "enum" else MASKS[slot.kind])
        value = random.choice(values[: random.choice([8, 48, len(values)])])
        value = value if slot.role == "enum" else value ^ words[at]
        old, new = (following(slot, each, None) for each in (words[at], value))
        kept = words[at + 1 : at + 1 + len(old)] if len(old) == len(new) else None
        parameters = kept or [self._word_for(random, each) for each in new]
        rows[index] = _with(words, at, [value, *parameters], 1 + len(old))

    def _word_for(self, random, slot):
        return random.choice(self._ids) if slot.role == "id" else random.randrange(3)

    def _number(self, random, rows, index):
        spans = self.snapshot.anatomy(rows[index]).spans
        if places := [start for slot, start, _ in spans if slot.role in ("integer", "number")]:
            at = random.choice(places)
            old = rows[index][at]
            near = [old + 1, old - 1, old * 2, old // 2, old + 4, old ^ 1 << random.randrange(16)]
            new = random.choice([*near, 0, 1, 2, 3, 4, 16, 64, 0xFFFFFFFF])
            rows[index] = _with(rows[index], at, [new & 0xFFFFFFFF])

    def _shorten(self, random, rows, index):
        words = rows[index]
        if len(words) > 3:
            rows[index] = _with(words, len(words) - 1, [words[-1]] * random.choice([0, 2]))

    def _delete(self, random, rows, index):
        del rows[index]

    def _move(self, random, rows, index):
        reach = random.choice([2, 8, len(rows)])
        rows.insert(max(index + random.randint(-reach, reach), 0), rows.pop(index))

    def _repeat(self, random, rows, index):
        words = rows[index]
        result = self.snapshot.anatomy(words).result
        is_fresh = result and random.random() < 0.8
        rows.insert(
            index + 1, _with(words, result, [self.snapshot.header.bound]) if is_fresh else words
        )


def _with(words, at, new, replaced=1):
    rest = (*words[1:at], *new, *words[at + replaced :])
    return (len(rest) + 1 << 16 | words[0] & 0xFFFF, *rest)
