import pytest

import spvtables as spv
from codegen.facts.groups import GROUPS_FILE
from codegen.load import load
from codegen.shapes import AnyKeys, read_toml
from codegen.supplement import select
from spvtables import Op, grammar
from tests.support import ROOT


@pytest.mark.parametrize(
    ("name", "members", "strangers"),
    [
        ("types", "TypeInt TypeRayQueryKHR", "TypeForwardPointer"),
        ("constants", "ConstantNull SpecConstantOp", "Undef ConstantCompositeContinuedINTEL"),
        ("terminators", "Kill Branch EmitMeshTasksEXT", "DemoteToHelperInvocation"),
        ("branches", "Switch", "Return LoopMerge"),
        ("decorations", "MemberDecorateString GroupDecorate", "Name"),
        ("debug", "Line Name", "Decorate"),
        (
            "samples",
            "ImageSparseSampleDrefExplicitLod",
            "SampledImage ImageQuerySamples ImageFetch",
        ),
        ("atomics", "AtomicFAddEXT AtomicStore", "Store"),
        ("reads_memory", "Load CopyMemory AtomicIAdd ImageFetch", "Store AtomicStore AccessChain"),
        ("writes_memory", "Store CopyMemory AtomicIAdd ImageWrite", "Load AtomicLoad CopyObject"),
    ],
)
def test_members(name, members, strangers):
    group = grammar.group(name)
    assert type(group) is frozenset and {type(each) for each in group} == {Op}
    assert {Op[each] for each in f"{members} {strangers}".split()} & group == {
        Op[each] for each in members.split()
    }


def test_whatever_takes_memory_operands_touches_memory():
    touching = grammar.group("reads_memory") | grammar.group("writes_memory")
    for info in grammar.instructions():
        if any(operand.kind == "MemoryAccess" for operand in info.operands):
            assert info.opcode in touching or "Prefetch" in info.name, info.name


def test_no_pattern_is_dead():
    instructions = load(ROOT / "grammar")[0].instructions
    groups = read_toml(ROOT / "grammar" / GROUPS_FILE, AnyKeys([str]))
    assert sorted(groups) == grammar.groups()
    patterns = {each.removeprefix("-") for items in groups.values() for each in items}
    assert [each for each in patterns if each[0] != "@" and not select(instructions, [each])] == []


def test_an_unknown_group():
    with pytest.raises(spv.UnknownNameError, match="did you mean samples"):
        grammar.group("sample")
