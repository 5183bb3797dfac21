"""Holds a view against the flat operands of its instruction."""

from spvtables import ops


def _flat(value):
    if isinstance(value, ops.Mask):
        return [value.flags, *value.parameters]
    if isinstance(value, tuple):
        return [item for each in value for item in _flat(each)]
    return [] if value is None else [value]


def _typed(values):
    """Members of different enums compare equal, and a NaN equals nothing."""
    return [(type(each), repr(each)) for each in values]


def check_view(instruction):
    view = ops.view(instruction)
    assert view.instruction is instruction
    assert view.replace().words == instruction.words
    assert isinstance(view, ops.Unknown) == (instruction.problem is not None), instruction
    if isinstance(view, ops.Unknown):
        return view
    core = getattr(ops, instruction.name[2:])
    assert isinstance(view, core)
    lead = [each for each in (instruction.type_id, instruction.result_id) if each is not None]
    values = tuple(getattr(view, name) for name in getattr(core, "__match_args__", ()))
    assert _typed(_flat(values)) == _typed([*lead, *instruction.operands]), instruction
    if instruction.ext:
        assert type(view).__name__.rstrip("_") == instruction.ext.name
        own = _flat(tuple(getattr(view, name) for name in view.__match_args__))
        assert _typed(own) == _typed(view.arguments[: len(own)]), instruction
        assert len(own) == len(view.arguments) or instruction.ext.set.startswith("NonSemantic")
    return view
