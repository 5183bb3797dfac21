"""The specialised path for a command line: it reads the plainest ones without `argparse`.

Importing and setting up `argparse` takes longer than disassembling a small shader from a cold
start. Like the other specialised paths, this one only ever succeeds or gives up. Help, mistakes
and every unusual spelling are left to `parser.py`.
"""

from __future__ import annotations

from types import SimpleNamespace

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container
    from typing import Any


class _NotPlain(Exception):
    """The command or its call needs more than is understood here."""


def parse_quickly(configure: Callable[[Any], None], arguments: list[str]) -> Any:
    """What `argparse` would give for the arguments that `configure` adds, or else None."""
    parser = _QuickParser()
    try:
        configure(parser)
        return parser.parse(arguments)
    except _NotPlain:
        return None


class _Flag:
    def __init__(
        self,
        name: str,
        is_switch: bool,
        convert: Callable[[str], object],
        choices: Container[object] | None,
    ) -> None:
        self.name = name
        self.is_switch = is_switch
        self._convert = convert
        self._choices = choices

    def value_of(self, text: str | None) -> object:
        if text is None or _is_flag(text):
            raise _NotPlain
        try:
            value = self._convert(text)
        except Exception:  # argparse will meet it again, and knows what to make of it.
            raise _NotPlain from None
        if self._choices is not None and value not in self._choices:
            raise _NotPlain
        return value


class _QuickParser:
    """Stands in for an `ArgumentParser`: switches, flags with one value, and a list of inputs."""

    def __init__(self) -> None:
        self._flags: dict[str, _Flag] = {}
        self._values: dict[str, object] = {}
        self._inputs: str | None = None
        self._groups: list[_Group] = []

    def __getattr__(self, name: str) -> object:
        raise _NotPlain

    def add_argument(self, *spellings: str, **settings: Any) -> str:
        settings.pop("help", None)
        settings.pop("metavar", None)
        if not _is_flag(spellings[0]):
            if self._inputs or settings != {"nargs": "*"}:
                raise _NotPlain
            self._inputs = spellings[0]
            return self._inputs
        is_switch = settings == {"action": "store_true"}
        if not (is_switch or settings.keys() <= {"type", "choices", "default"}):
            raise _NotPlain
        long = next((each for each in spellings if each.startswith("--")), spellings[0])
        name = long.lstrip("-").replace("-", "_")
        flag = _Flag(name, is_switch, settings.get("type", str), settings.get("choices"))
        self._flags.update(dict.fromkeys(spellings, flag))
        default = False if is_switch else settings.get("default")
        self._values.setdefault(name, flag.value_of(default) if type(default) is str else default)
        return name

    def add_mutually_exclusive_group(self) -> _Group:
        self._groups.append(_Group(self))
        return self._groups[-1]

    def set_defaults(self, **values: object) -> None:
        self._values.update(values)

    def parse(self, arguments: list[str]) -> SimpleNamespace:
        given: dict[str, object] = {}
        inputs = []
        rest = iter(arguments)
        for argument in rest:
            if flag := self._flags.get(argument):
                given[flag.name] = flag.is_switch or flag.value_of(next(rest, None))
            elif _is_flag(argument):
                raise _NotPlain
            else:
                inputs.append(argument)
        if not self._inputs or any(len(group.names & given.keys()) > 1 for group in self._groups):
            raise _NotPlain
        return SimpleNamespace(**{**self._values, **given, self._inputs: inputs})


class _Group:
    """Flags of which at most one may be given."""

    def __init__(self, parser: _QuickParser) -> None:
        self._parser = parser
        self.names: set[str] = set()

    def add_argument(self, *spellings: str, **settings: Any) -> None:
        self.names.add(self._parser.add_argument(*spellings, **settings))


def _is_flag(argument: str) -> bool:
    return argument.startswith("-") and argument != "-"
