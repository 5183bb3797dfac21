"""A rule has a stable name, and a check raises `Broken` where a module breaks it."""

from spvtables._binary.operands.anatomy import Words

RULES: dict[str, "Rule"] = {}


class Rule:
    """A kind of mistake. `explanation` is what `spvtables explain` prints.

    A rule is `immediate` if an instruction that breaks it cannot be put right by adding
    something else, such as a decoration. The Builder checks those at each call. A problem is
    dropped when its instruction uses a faulty id, unless its rule `is_always_a_cause`.
    """

    __slots__ = ("explanation", "immediate", "is_always_a_cause", "name")

    def __init__(
        self,
        name: str,
        explanation: str,
        *,
        immediate: bool = True,
        is_always_a_cause: bool = False,
    ) -> None:
        self.name = name
        self.explanation = explanation
        self.immediate = immediate
        self.is_always_a_cause = is_always_a_cause
        if RULES.setdefault(name, self) is not self:
            raise ValueError(f"two rules are called {name}")


class Broken(Exception):
    """A finding. `at` is the index of the offending word, or 0 for the whole instruction.

    `related` holds ids whose definitions are worth showing. `on` is the instruction, as its words
    or its index, where that is not the one being checked.
    """

    def __init__(
        self,
        rule: Rule,
        message: str,
        *,
        at: int = 0,
        vuid: str | None = None,
        related: tuple[int, ...] = (),
        on: Words | int | None = None,
    ) -> None:
        self.rule = rule
        self.message = message
        self.at = at
        self.vuid = vuid
        self.related = related
        self.on = on


OPERAND_TYPE = Rule(
    "operand-type",
    "Each operand must have the type that its instruction takes. SPIR-V converts nothing by "
    "itself, so a conversion has to be an instruction of its own.",
)
RESULT_TYPE = Rule(
    "result-type",
    "An instruction states the type of its result, and that must be a type that it can give.",
)
STAGE_LIMIT = Rule(
    "stage",
    "Some instructions and storage classes belong to certain shader stages. The limit holds for "
    "every entry point that reaches the function through calls.",
    immediate=False,
)
MISSING_CAPABILITY = Rule(
    "missing-capability",
    "A module declares the features that it uses with OpCapability, so that a driver can refuse "
    "what it cannot run. edit.declare_missing() adds the declarations.",
    immediate=False,
)
MISSING_EXTENSION = Rule(
    "missing-extension",
    "A feature that the module's version of SPIR-V lacks needs an OpExtension, or a newer "
    "version. edit.declare_missing() adds the extensions.",
    immediate=False,
)
VERSION = Rule(
    "version",
    "Some features and some extensions need a later version of SPIR-V, some features were taken "
    "out of later versions, and a few opcodes are reserved in every version.",
    immediate=False,
)
