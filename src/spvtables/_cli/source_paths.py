"""Turns the file names in a module into paths that stay inside one folder, on any system."""

import re
from collections import Counter
from collections.abc import Iterable
from os.path import splitext

_DRIVE = re.compile(r"\A[A-Za-z]:")
_SEPARATORS = re.compile(r"[/\\]")
# A leading dot would let a module write `.git/config`, and Windows drops a final dot or space.
_UNSAFE = re.compile(r'[<>:"|?*]|\A[. ]|[. ]\Z')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|com\w|lpt\w) *(\.|\Z)", re.IGNORECASE)
# These keep a path within every system's limits, at four bytes a character.
_LONGEST_PART = 60
_MOST_PARTS = 8

Parts = tuple[str, ...]


def safe_paths(names: Iterable[str]) -> list[Parts]:
    """For each name, the parts of a relative path. No two clash, even where case is ignored."""
    wanted = list(map(_parts, names))
    taken = {_folded(parts[:end]) for parts in wanted for end in range(1, len(parts))}
    clashes: Counter[Parts] = Counter()
    paths = []
    for parts in wanted:
        path = parts
        stem, suffix = splitext(parts[-1])
        while _folded(path) in taken:
            clashes[_folded(parts)] += 1
            path = (*parts[:-1], f"{stem}.{clashes[_folded(parts)] + 1}{suffix}")
        taken.add(_folded(path))
        paths.append(path)
    return paths


def _parts(name: str) -> Parts:
    parts = [part for part in _SEPARATORS.split(_DRIVE.sub("", name)) if part.strip(".")]
    return tuple(map(_safe_part, parts[-_MOST_PARTS:])) or ("unnamed",)


def _safe_part(part: str) -> str:
    shown = "".join(each if each.isprintable() else "_" for each in part[-_LONGEST_PART:])
    return "_" * bool(_DEVICE.match(shown)) + _UNSAFE.sub("_", shown)


def _folded(parts: Parts) -> Parts:
    return tuple(part.casefold() for part in parts)
