"""The commands. Each module here is one, and is named after it.

A command's module has a one-line docstring, which is its help, and two functions:
`configure(parser)` adds its arguments, and `run(options)` gives its exit status. `run` may raise
`UsageError` for a wrong call, and `SpirvError` or `OSError` for bad input. Bad input exits with
the module's `FAILURE_STATUS`, or with 1 if it sets none.

A command reads with `streams.read` and writes with `streams.write`, so that no output replaces an
input of another form. The parser refuses an empty value unless the argument has `type=str`.
"""

from types import ModuleType

# A module cannot be named after a keyword.
_MODULE_OF = {"as": "asm"}


def names() -> list[str]:
    """The name of every command. None of them is imported."""
    from pkgutil import iter_modules  # Slow to import, and needed only for the help.

    command_of = {module: name for name, module in _MODULE_OF.items()}
    modules = (each.name for each in iter_modules(__path__))
    return sorted(command_of.get(each, each) for each in modules if not each.startswith("_"))


def find(name: str) -> ModuleType | None:
    """Imports the command of that name, if there is one."""
    if not name.isalpha() or name in _MODULE_OF.values():
        return None
    path = f"{__name__}.{_MODULE_OF.get(name, name)}"
    try:
        return __import__(path, fromlist=["run"])
    except ModuleNotFoundError as error:
        if error.name != path:
            raise
        return None
