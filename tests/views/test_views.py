import copy
import pickle
import random

import pytest

import spvtables as spv
from spvtables import Decoration, Id, Op, grammar, ops
from spvtables.ops import glsl_std_450, nonsemantic_shader_debuginfo
from tests.support import DATA, EDGES, SHADERS, binary, drawing, module_of
from tests.support.viewing import check_view

GLSL = '%1 = OpExtInstImport "GLSL.std.450" '
DEBUG = '%1 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100" '


def last(text):
    return ops.view(module_of(text)[-1])


@pytest.mark.parametrize("path", SHADERS + EDGES, ids=lambda path: path.name)
def test_fields_are_the_operands(path):
    for instruction in spv.load(path):
        check_view(instruction)


def check_replacing(instruction):
    """Giving a field its own value changes nothing, and a new id changes one word."""
    view = check_view(instruction)
    assert not isinstance(view, ops.Unknown)
    for name in getattr(view, "__match_args__", ()):
        value = getattr(view, name)
        assert view.replace(**{name: value}) == instruction
        if type(value) is Id:
            changed = view.replace(**{name: Id(777)})
            pairs = zip(instruction.words, changed.words, strict=True)
            assert [new for old, new in pairs if old != new] == [777]
            assert getattr(ops.view(changed), name) == 777


def test_every_opcode():
    chance = random.Random(1)
    for info in grammar.instructions():
        line = drawing.line(info, info.name, drawing.draw_instruction(info, chance))
        check_replacing(module_of(drawing.PRELUDE.format("GLSL.std.450") + line)[-1])
        assert {getattr(ops, name[2:]) for name in info.aliases} <= {getattr(ops, info.name[2:])}


@pytest.mark.parametrize("ext_set", grammar.ext_sets())
def test_every_extended_instruction(ext_set):
    chance = random.Random(ext_set)
    prelude = drawing.PRELUDE.format(drawing.import_name(ext_set))
    for info in grammar.ext_instructions(ext_set):
        drawn = drawing.draw_extended(info, chance)
        line = drawing.line(grammar.instruction("OpExtInst"), "OpExtInst", drawn)
        check_replacing(module_of(prelude + line)[-1])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("%1 = OpLoad %2 %3", {"result_type": 2, "pointer": 3, "memory_access": None}),
        ("OpDecorate %1 Binding 3", {"decoration": Decoration.Binding, "parameters": (3,)}),
        ("OpDecorate %1 Flat", {"parameters": ()}),
        ("%1 = OpPhi %2 %3 %4 %5 %6", {"incoming": ((3, 4), (5, 6))}),
        ("%1 = OpTypeInt 64 1 %2 = OpUndef %1 OpSwitch %2 %3 -1 %4", {"target": ((-1, 4),)}),
        ("%1 = OpTypeStruct %2 %3", {"member_types": (2, 3)}),
        ("%1 = OpFunctionCall %2 %3 %4", {"function": 3, "arguments": (4,)}),
        ('%1 = OpTypeOpaque "x"', {"name": "x"}),
        ("%1 = OpSpecConstantOp %2 IAdd %3 %4", {"opcode": Op.IAdd, "operands": (3, 4)}),
        ("OpSource GLSL 450 %1", {"version": 450, "file": 1, "source": None}),
        (GLSL + "%2 = OpExtInst %3 %1 Sqrt %4", {"x": 4, "set": 1, "arguments": (4,)}),
    ],
)
def test_fields(text, expected):
    view = last(text)
    assert {name: getattr(view, name) for name in expected} == expected


def test_match():
    def described(text):
        match last(text):
            case ops.Decorate(target=target, decoration=Decoration.Binding, parameters=(slot,)):
                return target, slot
            case ops.Store(pointer, value):
                return pointer, value
            case glsl_std_450.Sqrt(x):
                return x
            case ops.ExtInst(ext_opcode=number):
                return number
            case ops.Unknown(instruction=instruction):
                return instruction.problem

    assert described("OpDecorate %1 Binding 3") == (1, 3)
    assert described("OpDecorate %1 Location 3") is None
    assert described("OpStore %1 %2") == (1, 2)
    assert described(GLSL + "%2 = OpExtInst %3 %1 Sqrt %4") == 4
    assert described(GLSL + "%2 = OpExtInst %3 %1 Round %4") == 1
    assert described(DEBUG + "%2 = OpExtInst %3 %1 999 %4") == 999
    assert described("OpDecorate %1 !9999") == "unknown Decoration 9999"


def test_a_fitting_instruction_does_not_vouch_for_others_of_its_length():
    module = module_of("OpCapability Shader OpCapability !9999 OpCapability Kernel")
    assert [type(ops.view(each)) for each in module] == [
        ops.Capability,
        ops.Unknown,
        ops.Capability,
    ]


def test_an_extended_instruction_is_a_view_of_its_opcode_and_of_each_version_of_its_set():
    view = last(DEBUG + "%2 = OpExtInstWithForwardRefsKHR %3 %1 DebugTypeArray %4 %5")
    assert isinstance(view, ops.ExtInstWithForwardRefsKHR)
    assert isinstance(view, nonsemantic_shader_debuginfo.DebugTypeArray)
    assert isinstance(view, ops.nonsemantic_shader_debuginfo_100.DebugTypeArray)
    assert ops.view(view.replace(base_type=Id(9))).arguments == (9, 5)


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        ("%1 = OpVariable %2 Private", {"initializer": Id(3)}, "%1 = OpVariable %2 Private %3"),
        ("%1 = OpVariable %2 Private %3", {"initializer": None}, "%1 = OpVariable %2 Private"),
        (
            "OpDecorate %1 Binding 3",
            {"decoration": Decoration.Location},
            "OpDecorate %1 Location 3",
        ),
        ("OpDecorate %1 Binding 3", {"parameters": [4]}, "OpDecorate %1 Binding 4"),
        ('OpEntryPoint Vertex %1 "a" %2', {"name": "longer"}, 'OpEntryPoint Vertex %1 "longer" %2'),
        ("%1 = OpPhi %2 %3 %4", {"incoming": [(5, 6), (7, 8)]}, "%1 = OpPhi %2 %5 %6 %7 %8"),
        ("%1 = OpTypeFloat 32 %2 = OpConstant %1 1", {"value": 0.5}, "%2 = OpConstant %1 0.5"),
        (GLSL + "%2 = OpExtInst %3 %1 Sqrt %4", {"ext_opcode": 1}, "%2 = OpExtInst %3 %1 Round %4"),
        (
            GLSL + "%2 = OpExtInst %3 %1 Sqrt %4",
            {"ext_opcode": spv.ext.glsl_std_450.Op.Pow, "arguments": (4, 5)},
            "%2 = OpExtInst %3 %1 Pow %4 %5",
        ),
        (
            DEBUG + "%2 = OpExtInst %3 %1 DebugSource %4 %5 %6",
            {"file": Id(9)},
            "%2 = OpExtInst %3 %1 DebugSource %9 %5 %6",
        ),
    ],
)
def test_replace(text, changes, expected):
    assert str(last(text).replace(**changes)) == expected


def test_replace_keeps_what_decoding_loses():
    padded_with_rubbish, not_sign_extended = 0xFFFF0061, 0x0000FFFF
    name, _, _, switch, store = spv.decode(
        binary(
            (Op.Name, 1, padded_with_rubbish),
            (Op.TypeInt, 2, 16, 1),
            (Op.Undef, 2, 3),
            (Op.Switch, 3, 4, not_sign_extended, 5),
            (Op.Store, 0, 6),
        )
    )
    assert ops.Name(name).replace(target=Id(9)).words[1:] == (9, padded_with_rubbish)
    assert ops.Switch(switch).replace(default=Id(9)).words[1:] == (3, 9, not_sign_extended, 5)
    assert ops.Store(store).replace(object=Id(9)).words[1:] == (0, 9)


@pytest.mark.parametrize(
    ("text", "changes", "error", "message"),
    [
        ("OpStore %1 %2", {"pointr": 1}, TypeError, "did you mean pointer"),
        ("OpStore %1 %2", {"instruction": 1}, TypeError, "no field"),
        ("OpStore %1 %2", {"pointer": None}, spv.EncodeError, "must be an id"),
        ("OpStore %1 %2", {"pointer": "x"}, spv.EncodeError, "must be an id"),
        ("%1 = OpLabel", {"result_id": 0}, spv.EncodeError, "result_id must be an id"),
        ("OpSource GLSL 450", {"source": "x"}, spv.EncodeError, "source needs file"),
        ('OpSource GLSL 450 %1 "x"', {"file": None}, spv.EncodeError, "source needs file"),
        ("OpDecorate %1 Binding 3", {"decoration": Decoration.Flat}, spv.EncodeError, "no more"),
        ("OpDecorate %1 Binding 3", {"parameters": 4}, TypeError, "a tuple of values"),
        ("%1 = OpPhi %2 %3 %4", {"incoming": (5, 6)}, TypeError, "holds pairs"),
        (GLSL + "%2 = OpExtInst %3 %1 Sqrt %4", {"x": 1, "arguments": ()}, TypeError, "the same"),
        (
            DEBUG + "%2 = OpExtInst %3 %1 DebugSource %4 %5 %6",
            {"text": None},
            spv.EncodeError,
            "need text",
        ),
        (
            "%1 = OpTypeFloat 32 %2 = OpConstant %1 1",
            {"result_type": Id(7), "value": 1},
            spv.EncodeError,
            "module.make",
        ),
    ],
)
def test_replace_refuses(text, changes, error, message):
    with pytest.raises(error, match=message):
        last(text).replace(**changes)


def test_find():
    module = module_of(
        GLSL + "OpStore %5 %6 %2 = OpExtInst %3 %1 Sqrt %4 %7 = OpExtInst %3 %1 Round %4 "
        "OpStore %5 %6 !0x40000000 OpReturn"
    )

    def places(*wanted):
        return [module.index(each.instruction) for each in ops.find(module, *wanted)]

    assert places(ops.Store) == [1]
    assert places(glsl_std_450.Sqrt) == [2]
    assert places(ops.Return, ops.ExtInst) == [2, 3, 5]
    assert places(ops.Unknown) == [4]
    assert places(grammar.group("terminators"), grammar.group("writes_memory")) == [1, 5]
    assert places() == []
    assert places(Op.Store) == [1]
    assert places((ops.Store, ops.Return)) == [1, 5]
    for wrong in ("Store", [Decoration.Binding], int):
        with pytest.raises(TypeError, match=r"such as ops\.Load"):
            ops.find(module, wrong)


def test_a_view_is_a_frozen_value():
    store, other = module_of("OpStore %1 %2 OpStore %1 %3")
    view = ops.Store(store)
    assert view == ops.view(store) != ops.view(other)
    assert len({view, copy.deepcopy(view), pickle.loads(pickle.dumps(view))}) == 1
    assert b"_views" not in pickle.dumps([view, ops.Store, ops.Mask(spv.MemoryAccess.Volatile)])
    assert repr(view) == "Store(pointer=Id(1), object=Id(2), memory_access=None)"
    for name in ("pointer", "instruction", "other"):
        with pytest.raises(AttributeError):
            setattr(view, name, 1)
    with pytest.raises(spv.SpirvError, match="expected Load, not Store"):
        ops.Load(store)
    with pytest.raises(TypeError, match="expected an Instruction"):
        ops.view(view)


def test_field_names_are_for_good():
    """Lines may be added to the file. A name is never removed."""
    for line in (DATA / "view_fields.txt").read_text().splitlines():
        path, *names = line.split()
        ext_set, _, name = path.rpartition(".")
        cls = getattr(getattr(ops, ext_set) if ext_set else ops, name)
        assert [each for each in names if not hasattr(cls, each)] == [], path
