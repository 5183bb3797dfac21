"""Disguises a module, and holds a diff to its claims without any of the code that made it."""

import struct
from collections import Counter
from difflib import unified_diff

import spvtables as spv
from spvtables import Op
from tests.support.mutator import Mutator

# Where these stand matters, so a shuffle leaves alone the declarations of a module that has any.
_ANCHORED = ("Line", "Continued", "ModuleProcessed", "Unknown")


def is_plain(module):
    """Whether the grammar explains every word, so that the module can be renumbered."""
    return not any(each.problem for each in module)


def renumbered(module, random):
    """The module with random ids, and another bound and generator."""
    ids = sorted({id for each in module for id in (each.result_id, *each.ids) if id is not None})
    numbers = dict(zip(ids, random.sample(range(1, 2 * len(ids) + 2), len(ids)), strict=True))
    header = module.header.replace(bound=2 * len(ids) + 2, generator=random.randrange(99))
    return _from_rows(header, [_renamed(each, numbers) for each in module])


def shuffled(module, random):
    """The module with its declarations in any order, and its functions too."""
    declarations, functions = _parts(module)
    if any(map(_is_anchored, declarations)):
        return module
    random.shuffle(declarations)
    random.shuffle(functions)
    instructions = [*declarations, *(each for function in functions for each in function)]
    return _from_rows(module.header, [each.words for each in instructions])


def assert_accounts_for_everything(old, new, change):
    """Under `change.ids`, the two modules differ in just the instructions that it lists."""
    assert len(set(change.ids.values())) == len(change.ids)
    assert change.same == (not change.hunks)
    left = [
        [each for each in module if id(each) not in listed]
        for module, listed in (
            (old, set(map(id, change.removed))),
            (new, set(map(id, change.added))),
        )
    ]
    assert Counter(_renamed(each, change.ids) for each in left[0]) == Counter(
        each.words for each in left[1]
    )
    if change.same:
        assert not (change.removed or change.added)
        assert Counter(
            tuple(_renamed(each, change.ids) for each in function) for function in _parts(old)[1]
        ) == Counter(tuple(each.words for each in function) for function in _parts(new)[1])


def one_instruction_mutants(binary, random, count):
    """(mutant, what was done, the indices that changed in the old module and in the new)."""
    mutator = Mutator(binary)
    old = mutator.snapshot.words
    while count:
        data, said = mutator.mutant(random)
        mutant = spv.decode(data)
        if not said.startswith("move"):
            count -= 1
            yield mutant, said, *_middles(old, [each.words for each in mutant])


def shows_alone(change, old, new, removed, added):
    """Whether the diff lists the instructions at these indices and no others, or their twins."""
    expected = [old[at] for at in removed], [new[at] for at in added]
    found = change.removed, change.added
    if removed and added:
        return found == expected
    return [[each.name for each in side] for side in found] == [
        [each.name for each in side] for side in expected
    ]


def _middles(old, new):
    shortest = min(len(old), len(new))
    head = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    return range(head, head + (len(old) >= len(new))), range(head, head + (len(new) >= len(old)))


def _is_anchored(instruction):
    name = instruction.ext.name if instruction.ext else instruction.name
    return any(word in name for word in _ANCHORED)


def _parts(module):
    declarations, functions, is_inside = [], [], False
    for each in module:
        if each.opcode == Op.Function:
            functions.append([])
            is_inside = True
        (functions[-1] if is_inside else declarations).append(each)
        is_inside &= each.opcode != Op.FunctionEnd
    return declarations, functions


def _renamed(instruction, numbers):
    words = list(instruction.words)
    anatomy = instruction._anatomy
    for place in {anatomy.result, *anatomy.ids} - {0}:
        words[place] = numbers.get(words[place], -1)
    return tuple(words)


def _from_rows(header, rows):
    words = [*header.words, *(word for row in rows for word in row)]
    return spv.decode(struct.pack(f"<{len(words)}I", *words))


def without_debug(module):
    stripped = module.copy()
    spv.edit.strip_debug(stripped)
    return stripped


def changed_text_lines(old, new):
    """How many lines a plain diff of two listings with stable names has."""
    texts = (spv.disassemble(each, stable_names=True).splitlines() for each in (old, new))
    return sum(line[0] in "+-" for line in list(unified_diff(*texts, n=0))[2:])
