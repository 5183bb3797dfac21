"""Makes docs/api.md from the docstrings. `nox -s api` runs it."""

import enum
import inspect
import re

from tests.support import ROOT
from tests.support.public_names import HOMES, members_of, names_in

PAGE = ROOT / "docs" / "api.md"
_INTRODUCTION = """\
# API reference

Look here for the arguments of a function, and for what it raises. `nox -s api` makes this page from
the docstrings, so `help(spvtables.validate)` says the same. The generated enums, the views in
`spvtables.ops` and the Builder's method for each opcode follow the grammar, and
[Enums and grammar](tables.md) explains how they are named.
"""
_SECTION = re.compile(r"(Args|Attributes|Raises|Returns|Yields):\n")
_WIDEST_SIGNATURE = 100


def page():
    parts = [_INTRODUCTION]
    entries = [
        (home, [name for name in names_in(home) if not inspect.ismodule(getattr(home, name))])
        for home in HOMES
    ]
    for home, names in entries:
        links = ", ".join(f"[`{name}`](#{_anchor(home, name)})" for name in names)
        parts.append(f"**`{home.__name__}`:** {links}\n")
    for home, names in entries:
        parts.append(f"## {home.__name__}\n")
        parts += (_entry(_title(home, name), getattr(home, name)) for name in names)
    return "\n".join(parts)


def _title(home, name):
    return f"{home.__name__}.{name}".removeprefix("spvtables.")


def _anchor(home, name):
    """A class and a function may differ only in case, which a link cannot tell."""
    plain = _title(home, name).replace(".", "").lower()
    earlier = [each for each in names_in(home) if each.lower() == name.lower() and each < name]
    return f"{plain}-{len(earlier)}" if earlier else plain


def _entry(title, value):
    if isinstance(value, (str, tuple, int)):
        return f"### {title}\n\nIts value is `{value!r}`.\n"
    parts = [f"### {title}\n"]
    is_called = inspect.isfunction(value) or _has_own_constructor(value)
    parts += [f"```text\n{_signature(title, value)}\n```\n"] if is_called else []
    parts.append(_markdown(value.__doc__))
    if inspect.isclass(value) and issubclass(value, enum.Enum):
        parts.append(f"Its members are {', '.join(f'`{each}`' for each in value.__members__)}.\n")
    elif inspect.isclass(value):
        parts += _members(title, value)
    return "\n".join(parts)


def _has_own_constructor(value):
    """Results and errors are made by the library, so how to make one is of no interest."""
    if not inspect.isclass(value) or issubclass(value, (BaseException, enum.Enum, int)):
        return False
    is_result = hasattr(value, "__dataclass_fields__")
    return not is_result and "Args:" in (value.__doc__ or "")


def _members(title, cls):
    fields = getattr(cls, "__dataclass_fields__", {})
    public = [f"`{name}`" for name in fields if not name.startswith("_")]
    if public and "Attributes:" not in cls.__doc__:
        yield f"Its fields are {', '.join(public)}.\n"
    for name, member in members_of(cls):
        function = getattr(member, "__func__", member)
        if inspect.isfunction(function):
            signature = _signature(f"{title}.{name}", function)
            yield f"#### {title}.{name}\n\n```text\n{signature}\n```\n\n{_markdown(function.__doc__)}"
        elif name not in fields and hasattr(member, "__get__") and member.__doc__:
            yield f"#### {title}.{name}\n\n{_markdown(member.__doc__)}"


def _signature(title, value):
    """Without annotations, which each version of Python prints in its own way."""
    signature = inspect.signature(value)
    bare = [
        each.replace(annotation=each.empty)
        for each in signature.parameters.values()
        if each.name not in ("self", "cls")
    ]
    text = title + str(inspect.Signature(bare))
    if len(text) <= _WIDEST_SIGNATURE:
        return text
    return f"{title}(\n    " + text[len(title) + 1 : -1].replace(", ", ",\n    ") + ",\n)"


def _markdown(docstring):
    paragraphs = []
    for paragraph in inspect.cleandoc(docstring).split("\n\n"):
        if heading := _SECTION.match(paragraph):
            items = re.split(r"\n {4}(?=\S)", "\n" + paragraph[heading.end() :])[1:]
            bullets = (re.sub(r"^([*\w, ]+):", r"`\1`:", " ".join(each.split())) for each in items)
            paragraphs.append(f"{heading[1]}:\n\n" + "\n".join(f"- {each}" for each in bullets))
        elif paragraph.lstrip().startswith(">>>") or paragraph.startswith("    "):
            paragraphs.append(f"```text\n{inspect.cleandoc(chr(10) + paragraph)}\n```")
        else:
            paragraphs.append(paragraph)
    return "\n\n".join(paragraphs) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
