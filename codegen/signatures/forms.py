"""The types that a signature can name: how each is tested, and what a message calls it.

In the Python expressions here, `{t}` is a `TypeInfo`, `op` is the validator's `Operation`, and
`{OpName}` is that opcode's constant.
"""

from dataclasses import dataclass

from codegen.signatures.patterns import SHAPED

# What a pattern can stand for. Any other sort is the name of an operand kind.
TYPE, NUMBER = "type", "number"

# The terms that stand for a whole check of a scope, by the method that makes it.
SCOPES = ("scope", "execution_scope")
CONSTANT = "constant"


@dataclass(frozen=True)
class Field:
    """One argument of a form. Where `unknown` holds, the field fits every pattern.

    A number that specialisation decides is None: it matches any variable, and no stated number.
    """

    noun: str
    value: str
    sort: str = TYPE
    unknown: str = ""


@dataclass(frozen=True)
class FormRule:
    """`test` is empty where the fields say it all."""

    noun: str
    test: str
    fields: tuple[Field, ...] = ()


_WIDTH = Field("width", "{t}.width", NUMBER)
_COMPONENT = Field("component type", "{t}.element")
_ELEMENT = Field("element type", "{t}.element")
_COUNT = Field("component count", "op.size({t})", NUMBER)
_COLUMNS = Field("column count", "{t}.count", NUMBER)
_STORAGE = Field("storage class", "{t}.storage_class", "StorageClass")
_SHAPE = (Field("component type", "op.component({t})"), _COUNT)
_COOPERATIVE_MATRIX = (
    _COMPONENT,
    Field("scope", "op.matrix_shape({t}).scope", "Scope"),
    Field("row count", "op.matrix_shape({t}).rows", NUMBER),
    Field("column count", "op.matrix_shape({t}).columns", NUMBER),
    Field("use", "op.matrix_shape({t}).use", "CooperativeMatrixUse"),
)
_UNTYPED = "{t}.opcode == {OpTypeUntypedPointerKHR}"
_SIZED_BY_ID = "{t}.opcode == {OpTypeVectorIdEXT}"

# Their descriptions run together, as in "a 32-bit float vector".
SCALARS = {
    "bool": FormRule("bool", "{t}.is_bool"),
    "int": FormRule("integer", "{t}.is_int", (_WIDTH,)),
    "uint": FormRule("unsigned integer", "{t}.is_int and not {t}.signed", (_WIDTH,)),
    "float": FormRule("float", "{t}.is_float and {t}.encoding is None", (_WIDTH,)),
    "any_float": FormRule("float", "{t}.is_float", (_WIDTH,)),
    "encoded": FormRule(
        "float", "{t}.is_float", (Field("encoding", "{t}.encoding", "FPEncoding"),)
    ),
    "number": FormRule("integer or float", "({t}.is_int or {t}.is_float)", (_WIDTH,)),
    "scalar": FormRule("bool, integer or float", "{t}.is_scalar"),
}
VECTORS = {
    SHAPED: FormRule("scalar or vector", "", _SHAPE),
    "plain": FormRule("scalar or vector", "{t}.opcode != {OpTypeVectorIdEXT}", _SHAPE),
    "vec": FormRule("vector", "{t}.is_vector", (_COMPONENT, _COUNT)),
    "coopvec": FormRule(
        "cooperative vector",
        _SIZED_BY_ID,
        (_COMPONENT, Field("component count", "{t}.count", NUMBER)),
    ),
}
FORMS = {
    **SCALARS,
    **VECTORS,
    "any": FormRule("value", "{t}.id"),
    "void": FormRule("void", "{t}.is_void"),
    "mat": FormRule(
        "matrix",
        "{t}.is_matrix",
        (
            Field("component type", "{t}.scalar"),
            Field("row count", "{t}.element.count", NUMBER),
            _COLUMNS,
        ),
    ),
    "coopmat": FormRule("cooperative matrix", "{t}.is_cooperative_matrix", _COOPERATIVE_MATRIX),
    "struct": FormRule(
        "struct of two members",
        "{t}.is_struct and {t}.count == 2",
        (Field("first member", "{t}.members[0]"), Field("second member", "{t}.members[1]")),
    ),
    "ptr": FormRule(
        "typed pointer",
        "{t}.opcode == {OpTypePointer}",
        (Field("pointee", "{t}.element"), _STORAGE),
    ),
    "any_ptr": FormRule(
        "pointer", "{t}.is_pointer", (Field("pointee", "{t}.element", TYPE, _UNTYPED), _STORAGE)
    ),
}

_NOUNS = {"Array": "array", "Matrix": "matrix", "VectorIdEXT": "cooperative vector"}
_FIELDS_BY_OPCODE = {
    "Vector": (_COMPONENT, _COUNT),
    "Matrix": (Field("column type", "{t}.element"), _COLUMNS),
    "Image": (Field("sampled type", "{t}.element"), Field("dimensionality", "{t}.dim", "Dim")),
    "Array": (_ELEMENT, Field("length", "{t}.count", NUMBER)),
    "VectorIdEXT": (_COMPONENT, _COUNT),
    "CooperativeMatrixKHR": _COOPERATIVE_MATRIX,
    "CooperativeMatrixNV": _COOPERATIVE_MATRIX,
}


def rule_of(name: str) -> FormRule | None:
    """A capitalised name is that of an `OpType...` instruction."""
    if name[0].isupper():
        fields = _FIELDS_BY_OPCODE.get(name, (_ELEMENT,))
        return FormRule(
            _NOUNS.get(name, f"OpType{name}"), f"{{t}}.opcode == {{OpType{name}}}", fields
        )
    return FORMS.get(name)
