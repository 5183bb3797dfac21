"""Says in English what a pattern accepts, for the message of a broken signature."""

from collections.abc import Iterable, Mapping

from codegen.signatures.forms import CONSTANT, NUMBER, SCALARS, TYPE, VECTORS, rule_of
from codegen.signatures.patterns import SHAPED, Form, Pattern, is_variable


def either(choices: Iterable[str]) -> str:
    *first, last = dict.fromkeys(choices)
    if any(" or " in each or " and " in each for each in first):
        return ", or ".join([*first, last])
    return f"{', '.join(first)} or {last}" if first else last


def describe(pattern: Pattern, variables: Mapping[str, str], sort: str = TYPE) -> str:
    """`variables` says what each variable stands for. It is empty if nothing is ruled out."""
    if not pattern.options:
        return ""
    if sort != TYPE:
        return either(form.name for form in pattern.options)
    return either(_describe_form(form, variables) for form in pattern.options)


def describe_origins(names: Iterable[str]) -> str:
    return either("a constant" if name == CONSTANT else _with_article(name) for name in names)


def _with_article(phrase: str) -> str:
    return f"{'an' if phrase[0] in 'aeiouAEIOU8' else 'a'} {phrase}"


def _describe_form(form: Form, variables: Mapping[str, str]) -> str:
    if is_variable(form.name):
        return f"of {variables[form.name]}"
    if form.name in SCALARS:
        return _with_article(_scalar(form))
    if form.name in VECTORS:
        return _with_article(_vector(form))
    rule = rule_of(form.name)
    assert rule
    clauses = [
        f" whose {field.noun} is {text}"
        for field, argument in zip(rule.fields, form.arguments, strict=False)
        if (text := describe(argument, variables, field.sort) or variables.get(argument.variable))
    ]
    return "void" if form.name == "void" else _with_article(rule.noun) + " and".join(clauses)


def _scalar(form: Form) -> str:
    """As in "16-bit or 32-bit float"."""
    rule = rule_of(form.name)
    assert rule
    if not (form.arguments and form.arguments[0].options):
        return rule.noun
    suffix = "-bit" if rule.fields[0].sort == NUMBER else ""
    return f"{either(each.name + suffix for each in form.arguments[0].options)} {rule.noun}"


def _vector(form: Form) -> str:
    """As in "32-bit float vector of 3 components"."""
    component, count = (*form.arguments, Pattern(), Pattern())[:2]
    # 1 is a scalar, and 0 a size that specialisation decides.
    counts = [each.name for each in count.options if each.name not in ("0", "1")]
    may_be_scalar = not counts or Form("1") in count.options
    noun = "vector" if form.name == SHAPED and not may_be_scalar else VECTORS[form.name].noun
    kind = f"{either(map(_scalar, component.options))} " if component.options else ""
    return kind + noun + (f" of {either(counts)} components" if counts else "")
