"""Every opcode, alias, enumerant and extended instruction, through both tools in both directions."""

import json
import random
import tarfile

import pytest

import spvtables as spv
from spvtables import grammar
from spvtables._assembler.targets import TARGET_ENVIRONMENTS
from tests.conformance import reference
from tests.conformance.comparing import compare_assembly, compare_disassembly
from tests.support import drawing
from tests.support.viewing import check_view


def through_both(line, ext_set="GLSL.std.450"):
    data = compare_assembly(drawing.PRELUDE.format(ext_set) + line)
    assert data, f"both refuse {line}"
    compare_disassembly(data, what=line)
    check_view(spv.decode(data)[-1])
    if "FPMaxError" not in line:
        compare_disassembly(data, ("--color", "--comment"), what=line)


def test_enums_equal_upstreams_own_list():
    archives = reference.inputs(f"*{grammar.TAG}.tar.gz")
    if not archives:
        pytest.skip("the archive of the pinned release was not given")
    with tarfile.open(archives[0]) as archive:
        name = next(each for each in archive.getnames() if each.endswith("unified1/spirv.json"))
        theirs = json.load(archive.extractfile(name))["spv"]["enum"]
    assert {each["Name"] for each in theirs} == set(spv.enums.__all__)
    for each in theirs:
        kind, is_mask = each["Name"], each["Type"] == "Bit"
        expected = {
            name: 1 << value if is_mask else value for name, value in each["Values"].items()
        }
        ours = {}
        for name, member in getattr(spv, kind).__members__.items():
            spelling = name.removesuffix("_")
            if kind == "Op":
                spelling = f"Op{name}"
            elif name.removeprefix(kind)[:1].isdigit():
                spelling = name.removeprefix(kind)
            if member.value or not is_mask:
                ours[spelling if spelling in expected else name] = member.value
        assert ours == expected, kind


@pytest.mark.parametrize("info", grammar.instructions(), ids=lambda info: info.name)
def test_opcode(info):
    chance = random.Random(info.name)
    for name in (info.name, info.name, *info.aliases):
        line = drawing.line(info, name, drawing.draw_instruction(info, chance))
        through_both(line)
    if info.version != (1, 0) or info.last_version:
        for target_env in {info.version and "spv{}.{}".format(*info.version), "spv1.0"}:
            compare_assembly(drawing.PRELUDE.format("GLSL.std.450") + line, target_env=target_env)
    compare_assembly(f"%9 = OpSpecConstantOp %1 {info.name[2:]} !1 !1 !1")


def _host_of(kind):
    """An instruction that takes the kind, and the enumerant, if any, that brings it."""
    for info in grammar.instructions():
        if any(operand.kind == kind for operand in info.operands):
            return info, None
    for outer in ("Decoration", "ExecutionMode"):
        for entry in grammar.enumerants(outer):
            if any(parameter.kind == kind for parameter in entry.parameters):
                return _host_of(outer)[0], entry
    return None, None


@pytest.mark.parametrize("kind", [kind for kind in grammar.kinds() if _host_of(kind)[0]])
def test_enumerants(kind):
    chance = random.Random(kind)
    host, outer = _host_of(kind)
    for entry in grammar.enumerants(kind):
        for name in (entry.name, *entry.aliases):
            if outer:
                inner = drawing.draw(outer.parameters, chance, force=(entry, name))
                drawn = [(None, "%2"), (None, outer.name), *inner]
            else:
                drawn = drawing.draw_instruction(host, chance, force=(entry, name))
            line = drawing.line(host, host.name, drawn)
            assert name in line.split()
            through_both(line)


@pytest.mark.parametrize("ext_set", grammar.ext_sets())
def test_extended_instructions(ext_set):
    chance = random.Random(ext_set)
    host = grammar.instruction("OpExtInst")
    for info in grammar.ext_instructions(ext_set):
        own_kinds = {each.kind for each in info.operands} & {*grammar.kinds(ext_set=ext_set)}
        entries = [
            each for kind in sorted(own_kinds) for each in grammar.enumerants(kind, ext_set=ext_set)
        ]
        for force in [None, *((each, each.name) for each in entries)]:
            drawn = drawing.draw_extended(info, chance, force=force)
            through_both(drawing.line(host, host.name, drawn), drawing.import_name(ext_set))


@pytest.mark.parametrize("target_env", TARGET_ENVIRONMENTS)
def test_target_environment(target_env):
    assert compare_assembly("; Version: 1.1\nOpNop", target_env=target_env)


def test_generator_names():
    empty = spv.decode(spv.assemble("OpNop"))
    for tool in range(60):
        empty.header = empty.header.replace(generator=tool << 16 | 3)
        compare_disassembly(spv.encode(empty))
