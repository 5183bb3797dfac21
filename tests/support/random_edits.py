"""Draws edits with default settings, of which some suit a module and some would spoil it."""

from functools import partial

import spvtables as spv
from spvtables import Decoration, Op, edit, grammar

NUMBERS = (0, 1, 2, 3, 4, 5, 8, 12, 16, 20, 32, 48, 64, 100, 256, 4096)
USUAL = (
    """RelaxedPrecision Binding DescriptorSet Location Offset ArrayStride MatrixStride NonUniform
NonWritable NonReadable Restrict Aliased NoContraction NoSignedWrap SpecId Flat Component Block
Alignment UserSemantic UserTypeGOOGLE BuiltIn Coherent RowMajor Index FPRoundingMode""".split()
)
# The reference cannot read that one.
EVERY = [name for name in Decoration.__members__ if not name.startswith("InitMode")]
RELAXATIONS = ([], ["--relax-block-layout"], ["--scalar-block-layout"])
# The oldest Vulkan that takes each version of SPIR-V.
VULKAN = {0: "1.0", 1: "1.1", 2: "1.1", 3: "1.1", 4: "1.1spv1.4", 5: "1.2", 6: "1.3"}


def flags_for(module, is_valid):
    """Those with which `is_valid(binary, *flags)` holds, for Vulkan if possible; or None."""
    data, vulkan = spv.encode(module), vulkan_for(module.header.version)
    choices = [*([*vulkan, *each] for each in RELAXATIONS), []]
    return next((flags for flags in choices if is_valid(data, *flags)), None)


def vulkan_for(version):
    return ["--target-env", f"vulkan{VULKAN[version[1]]}"]


def draw(module, chance):
    """A call without arguments, which prints as what it does."""
    while True:
        try:
            function, *arguments = chance.choice(_DRAWS)(module, chance)
        except (IndexError, spv.EncodeError):  # The module has nothing of the kind.
            continue
        options = arguments.pop() if arguments and type(arguments[-1]) is _Options else {}
        return partial(function, module, *arguments, **options)


class _Options(dict):
    pass


def _any_id(module, chance):
    return chance.choice([each.result for each in module if each.result_id])


def _of(module, chance, *opcodes):
    return chance.choice(module.find(*opcodes)).result


def _remove(module, chance):
    by_opcode = module.find(chance.choice(module[:]).opcode)
    return edit.remove, chance.choice(chance.choice([module[:], by_opcode, module[:30]]))


def _replace_anything(module, chance):
    return edit.replace_uses, _any_id(module, chance), _any_id(module, chance)


def _replace_by_its_like(module, chance):
    old = module.definition(chance.choice(chance.choice(module[:]).ids))
    alike = [each for each in module if each.result_id and each.type_id == old.type_id]
    if old.type_id is None or chance.random() < 0.3:
        alike = [each for each in alike if each.opcode == old.opcode]
    near = sorted(alike, key=lambda each: abs(module.index(each) - module.index(old)))
    return edit.replace_uses, old.result, chance.choice(chance.choice([near, near[:4]])).result


def _parameters(module, chance, kind):
    found = []
    for each in grammar.enumerant("Decoration", int(kind)).parameters:
        if each.kind.startswith("Id"):
            found.append(_any_id(module, chance))
        elif each.kind == "LiteralString":
            found.append("text")
        else:
            found.append(chance.choice(NUMBERS))
    return found


def _decorate(module, chance):
    kind = Decoration[chance.choice(chance.choice([USUAL, USUAL, EVERY]))]
    place = chance.choice(["any", "variable", "member"])
    if place == "member":
        struct = chance.choice(module.find(Op.TypeStruct))
        target, member = struct.result, chance.choice(range(len(struct.operands)))
    else:
        member = None
        target = _any_id(module, chance) if place == "any" else _of(module, chance, Op.Variable)
    parameters = _parameters(module, chance, kind)
    return edit.set_decoration, target, kind, *parameters, _Options(member=member)


def _redecorate(module, chance):
    statement = chance.choice(module.find(Op.Decorate, Op.MemberDecorate))
    old = chance.choice(module.decorations(statement.operands[0]))
    parameters = _parameters(module, chance, old.decoration)
    target = statement.operands[0]
    return edit.set_decoration, target, old.decoration, *parameters, _Options(member=old.member)


def _add_a_copy(module, chance):
    first = next((at for at, each in enumerate(module) if each.opcode == Op.Function), len(module))
    new = chance.choice(module[:first])
    if new.ids and chance.random() < 0.6:
        old = chance.choice(new.ids)
        other = _of(module, chance, module.definition(old).opcode)
        new = new.map_ids(lambda id: other if id == old else id)
    return edit.add_instruction, new.replace(result_id=module.new_id()) if new.result_id else new


def _add(module, chance):
    def type():
        return _of(module, chance, *grammar.group("types") - {Op.TypeForwardPointer})

    opcode, operands, typed = chance.choice(
        [
            lambda: (Op.TypeInt, (chance.choice([8, 16, 32, 64]), chance.randrange(2)), None),
            lambda: (Op.TypeFloat, (chance.choice([16, 32, 64]),), None),
            lambda: (Op.TypeVector, (type(), chance.choice([1, 2, 3, 4, 8])), None),
            lambda: (Op.TypeMatrix, (type(), 2), None),
            lambda: (Op.TypeArray, (type(), _of(module, chance, Op.Constant)), None),
            lambda: (Op.TypeRuntimeArray, (type(),), None),
            lambda: (Op.TypeStruct, (type(), type()), None),
            lambda: (Op.TypeFunction, (type(), type()), None),
            lambda: (Op.TypePointer, (chance.choice([6, *spv.StorageClass]), type()), None),
            lambda: (Op.Variable, (spv.StorageClass.Private,), _of(module, chance, Op.TypePointer)),
            lambda: (Op.Constant, (chance.choice(NUMBERS),), _of(module, chance, Op.TypeInt)),
            lambda: (chance.choice([Op.ConstantNull, Op.Undef, Op.ConstantTrue]), (), type()),
            lambda: (Op.Capability, (chance.choice(list(spv.Capability)),), None),
            lambda: (Op.MemberName, (type(), chance.randrange(4), "name"), None),
        ]
    )()
    result = None if opcode in (Op.Capability, Op.MemberName) else module.new_id()
    return edit.add_instruction, module.make(opcode, operands, type_id=typed, result_id=result)


def _specialise(module, chance):
    constant = chance.choice(spv.reflect(module).spec_constants)
    value = chance.choice([0, 1] if isinstance(constant.default, bool) else NUMBERS)
    if chance.random() < 0.5:
        return edit.set_spec_constant, constant.spec_id, value
    only_given = _Options(only_given=chance.random() < 0.5)
    return edit.freeze_spec_constants, {constant.spec_id: value}, only_given


def _interface(module, chance):
    face = spv.reflect(module)
    name = chance.choice(face.entry_points).name
    if chance.random() < 0.5:
        other = chance.choice(["new", chance.choice(face.entry_points).name])
        return chance.choice(
            [(edit.rename_entry_point, name, other), (edit.keep_entry_points, name)]
        )
    resource = chance.choice(face.resources)
    return edit.remap_bindings, {(resource.set, resource.binding): (0, chance.choice(NUMBERS))}


def _whole(module, chance):
    names = "remove_unused strip_debug strip_nonsemantic compact_ids declare_missing"
    return (getattr(edit, chance.choice([*names.split(), "freeze_spec_constants"])),)


def _split(module, chance):
    return edit.split_block, chance.choice(module[len(module) // 2 :])


_DRAWS = [
    *[_remove, _replace_by_its_like, _decorate, _redecorate, _add, _add_a_copy] * 3,
    *(_replace_anything, _specialise, _interface, _whole, _split),
]


def results(module, chance, count):
    """Makes that many edits, and gives each one that did not raise. One that did changed nothing."""
    for _ in range(count):
        call, before = draw(module, chance), spv.encode(module)
        try:
            call()
        except spv.EditError:
            assert spv.encode(module) == before, call
        else:
            if spv.encode(module) != before:
                yield call
