"""`module.format` gives the names of a fresh disassembly, whatever the edits before it."""

import random
import sys

import pytest

import spvtables as spv
from spvtables import BuiltIn, Decoration, Id, Instruction, Op, StorageClass
from tests.support import module_of

IDS = range(1, 13)
# They collide with each other, with suffixes, with ids, and with the names of types and constants.
NAMES = ["x", "x", "x", "x_0", "x_1", "x_0_0", "3", "3_0", "7", "", "uint", "uint_1", "y" * 250]


def random_instruction(chance, module):
    def any_id():
        return chance.choice(IDS)

    def raw(opcode, *words):
        return Instruction.from_words([len(words) + 1 << 16 | opcode, *words])

    unused = [id for id in IDS if not module.definition(id)]
    if not unused or chance.random() < 0.45:
        if chance.random() < 0.15:
            return Instruction(Op.Decorate, (Id(any_id()), Decoration.BuiltIn, BuiltIn.Position))
        return Instruction(Op.Name, (Id(any_id()), chance.choice(NAMES)))
    result = chance.choice(unused)
    return chance.choice(
        [
            raw(Op.TypeInt, result, 32, 0),
            raw(Op.TypeInt, result, 32),
            raw(Op.TypeFloat, result, 32),
            raw(Op.TypePointer, result, StorageClass.Input, any_id()),
            raw(Op.TypeArray, result, any_id(), any_id()),
            raw(Op.TypeVector, result, any_id(), 2),
            raw(Op.Constant, any_id(), result, 1),
            raw(Op.Label, result),
        ]
    )


@pytest.mark.parametrize("seed", range(12))
def test_names_follow_any_edits(seed):
    chance, module = random.Random(seed), spv.Module()
    all_ids = Instruction(Op.TypeStructContinuedINTEL, map(Id, IDS))
    module.append(all_ids)
    for _ in range(250):
        for _ in range(chance.choice([1, 1, 3])):
            if len(module) > chance.randrange(1, 60):
                del module[chance.randrange(len(module) - 1)]
            else:
                module.insert(chance.randrange(len(module)), random_instruction(chance, module))
        text = spv.disassemble(module, handle_unknown_opcodes=True, indent=False)
        assert module.format(all_ids) == text.splitlines()[-1]


def calls_to_rename(count, old, new):
    """The work, as a number of function calls, of formatting after each of `count` edits."""
    ids = range(1, count + 1)
    module = module_of(
        "".join(f'OpName %{id} "{old.format(id)}"\n' for id in ids)
        + "".join(f"%{id} = OpTypeStruct\n%p{id} = OpTypePointer Input %{id}\n" for id in ids[:9])
        + "".join(f"%{id} = OpLabel\n" for id in ids[9:])
    )
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        for name in module.find(Op.Name):
            id = name.operands[0]
            module.replace(name, name.replace(operands=(id, new.format(id))))
            module.format(module.definition(id))
            last = module.format(module[-1])
    finally:
        sys.setprofile(None)
    assert last == spv.disassemble(module, indent=False).splitlines()[-1]
    return len(calls)


@pytest.mark.parametrize(("old", "new"), [("a{}", "b_{}"), ("same", "b{}"), ("a_{}", "same")])
def test_formatting_between_edits_takes_linear_work(old, new):
    assert calls_to_rename(400, old, new) < 6 * calls_to_rename(100, old, new)


def test_a_name_that_is_a_number_displaces_that_id():
    module = module_of('OpName %1 "a"\n%1 = OpLabel\n%2 = OpLabel')
    module.format(module[2])
    module[0] = Instruction(Op.Name, (Id(1), "2"))
    assert [module.format(each) for each in module[1:]] == ["%2 = OpLabel", "%2_0 = OpLabel"]
