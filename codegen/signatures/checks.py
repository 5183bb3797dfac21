"""Turns the lines of a table into functions for the template to print."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from codegen.errors import CodegenError
from codegen.model import CORE_INSTRUCTIONS, Entry, Grammar
from codegen.naming import snake_case
from codegen.signatures.conditions import Conditions, Constants, Relation
from codegen.signatures.forms import CONSTANT, SCOPES
from codegen.signatures.patterns import SignatureError, Term
from codegen.signatures.tables import RESULT_AT, Line, Place, SignatureTable
from codegen.signatures.wording import describe, describe_origins, either

_MOST_WORDS_IN_A_NAME = 4


@dataclass(frozen=True)
class Step:
    """The tests of one operand. `at` is an expression; `local` is empty if no type is read."""

    first: int
    at: str
    quantifier: str
    scope_check: str = ""
    local: str = ""
    test: str = ""
    expected: str = ""
    relations: tuple[Relation, ...] = ()
    origin_test: str = ""
    expected_origin: str = ""


@dataclass(frozen=True)
class Function:
    """With several `branches`, the test of each one's first step chooses among them."""

    name: str
    texts: tuple[str, ...]
    branches: tuple[tuple[Step, ...], ...]

    @property
    def expected(self) -> str:
        """What the first term may be. Cooperative types are rare, so they share a few words."""
        first, *others = (branch[0].expected for branch in self.branches)
        if all("cooperative" in each.lower() for each in others):
            others = ["a cooperative type that the instruction takes"]
        return either([first, *others])


@dataclass(frozen=True)
class Signature:
    """`reads_ids` says that the verdict depends on more than the operands' types."""

    texts: tuple[str, ...]
    enforced: Function | None
    advised: Function | None
    reads_ids: bool


@dataclass
class CheckModule:
    """What one table renders to. `rows` is by set, with "" for the core."""

    name: str
    constants: Constants
    functions: list[Function] = field(default_factory=list)
    rows: dict[str, list[tuple[Entry, Signature]]] = field(default_factory=dict)


def compile_table(grammar: Grammar, table: SignatureTable) -> CheckModule:
    module = CheckModule(snake_case(table.path.stem), Constants(grammar))
    shared: dict[object, Signature] = {}
    for (scope, entry), lines in table.lines.items():
        # Instructions with the same lines share their functions, whatever their operands' names.
        key = (scope, *((line.text, *(place.at for place in line.places)) for line in lines))
        if key not in shared:
            shared[key] = _signature(module, scope, entry, lines)
        module.rows.setdefault(scope, []).append((entry, shared[key]))
    return module


def _signature(module: CheckModule, scope: str, entry: Entry, lines: list[Line]) -> Signature:
    name = snake_case(entry.name if scope else entry.name.removeprefix("Op")).rstrip("_")
    if any(each.name.partition("_")[2] == name for each in module.functions):
        name = f"{scope}_{name}"
    must = _function(f"check_{name}", module.constants, scope, lines, advised=False)
    should = _function(f"advise_{name}", module.constants, scope, lines, advised=True)
    enforced = must if any(must.branches) else None
    advised = should if should.branches != must.branches else None
    module.functions += filter(None, (enforced, advised))
    steps = [step for branch in must.branches + should.branches for step in branch]
    reads_ids = any(step.origin_test or step.scope_check for step in steps)
    return Signature(must.texts, enforced, advised, reads_ids)


def _function(
    name: str, constants: Constants, scope: str, lines: list[Line], *, advised: bool
) -> Function:
    branches: list[tuple[Step, ...]] = []
    for line in lines:
        try:
            terms = [(each, each.advised if advised else each.enforced) for each in line.places]
            steps = _without_idle_variables(list(_steps(Conditions(constants), scope, terms)))
            if len(lines) > 1 and (steps or branches):
                _check_is_distinct(steps, branches)
        except SignatureError as error:
            raise CodegenError(f"{line.where}: {error}") from None
        branches += [steps] if steps else []
    return Function(name, tuple(line.text for line in lines), tuple(branches))


def _check_is_distinct(steps: tuple[Step, ...], earlier: list[tuple[Step, ...]]) -> None:
    test = steps[0].test if steps and steps[0].first == RESULT_AT else ""
    if not test or any(branch[0].test == test for branch in earlier):
        raise SignatureError("an instruction's lines must differ in their first term")


def _steps(conditions: Conditions, scope: str, terms: list[tuple[Place, Term]]) -> Iterator[Step]:
    locals_taken = {"op", "at"}
    for place, term in terms:
        step = Step(place.at, "at" if place.quantifier == "*" else str(place.at), place.quantifier)
        options = term.pattern.options
        if options and options[0].name in SCOPES:
            yield replace(step, scope_check=options[0].name)
            continue
        words = re.split(r"[,\n]", place.name)[0]
        local = "_".join(snake_case(words).split("_")[: _MOST_WORDS_IN_A_NAME + 1])
        local += f"_{place.at}" * (local in locals_taken)
        locals_taken.add(local)
        test, relations = conditions.of(term.pattern, local, place)
        # A variable among alternatives is part of the test, and so of its wording.
        variables = conditions.phrases if len(options) > 1 else {}
        step = replace(step, local=local, test=test, relations=relations)
        step = replace(step, expected=describe(term.pattern, variables))
        yield _with_origins(step, term.origins, conditions.constants, scope)


def _with_origins(step: Step, origins: tuple[str, ...], constants: Constants, scope: str) -> Step:
    """A name is that of an instruction of the table's own set, or else of the core."""
    if not origins:
        return step
    own_table = f"{scope}.{CORE_INSTRUCTIONS}"
    own = [name for name in origins if scope and constants.has(own_table, name)]
    core = [f"Op{name}" for name in origins if name not in own and name != CONSTANT]
    tests = [f"op.is_constant({step.at})"] * (CONSTANT in origins)
    if core:
        tests.append(constants.test(f"op.defining_opcode({step.at})", CORE_INSTRUCTIONS, core))
    if own:
        tests.append(constants.test(f"op.defining_number({step.at})", own_table, own))
    expected = describe_origins([CONSTANT] * (CONSTANT in origins) + core + own)
    return replace(step, origin_test=" or ".join(tests), expected_origin=expected)


def _without_idle_variables(steps: list[Step]) -> tuple[Step, ...]:
    """Drops the variables that nothing refers to, and the steps that have nothing left to do."""
    used = {each.variable for step in steps for each in step.relations if each.method != "bind"}
    used.update(name for step in steps for name in re.findall(r"\b([A-Z])\.value\b", step.test))
    kept = []
    for step in steps:
        relations = tuple(each for each in step.relations if each.variable in used)
        step = replace(step, relations=relations, local=step.local * bool(step.test or relations))
        if step.local or step.origin_test or step.scope_check:
            kept.append(step)
    return tuple(kept)
