"""Finds the files that the inputs on a command line stand for."""

from __future__ import annotations

import os
import stat

from spvtables._cli.streams import STANDARD_STREAM

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class Input:
    """A file to work on.

    `name` is its path below the folder that was given, or else its base name. `error` says why it
    is to be reported and not read.
    """

    __slots__ = ("error", "name", "path")

    def __init__(self, path: str, name: str = "", error: OSError | None = None) -> None:
        self.path = path
        self.name = name
        self.error = error


def is_folder(given: str) -> bool:
    return given != STANDARD_STREAM and os.path.isdir(given)


def find(given: list[str], suffix: str, *, skip: str | None = None) -> list[Input]:
    """Each file once, in the order given. The subfolder `skip` is not searched."""
    found: dict[str, Input] = {}
    for path in given:
        if is_folder(path):
            empty = Input(path, error=OSError(f"the folder holds no *{suffix} files"))
            inputs = list(search(path, suffix, skip)) or [empty]
        else:
            inputs = [Input(path, os.path.basename(path))]
        for each in inputs:
            found.setdefault(_spelling(each.path), each)
    return list(found.values())


def _spelling(path: str) -> str:
    """Equal for paths that differ only in how they are written."""
    # After a symbolic link, ".." is not the folder that it seems to be.
    if os.pardir in path:
        folder, name = os.path.split(path)
        path = os.path.join(os.path.realpath(folder), name)
    return os.path.normcase(os.path.abspath(path))


def search(top: str, suffix: str, skip: str | None = None) -> Iterator[Input]:
    """A folder's files by name, then its subfolders. Links to folders are not followed."""
    identity = Identities().of
    skipped = None if skip is None else identity(skip)
    waiting = [(top, "")]
    while waiting:
        folder, below = waiting.pop()
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            yield Input(folder, error=error)
            continue
        subfolders = []
        for entry in entries:
            name = os.path.join(below, entry.name)
            if entry.is_dir(follow_symlinks=False):
                if identity(entry.path) != skipped:
                    subfolders.append((entry.path, name))
            elif entry.name.lower().endswith(suffix) and not os.path.isdir(entry.path):
                yield Input(entry.path, name, _why_unreadable(entry))
        waiting += reversed(subfolders)


def _why_unreadable(entry: os.DirEntry[str]) -> OSError | None:
    """Nobody asked for a pipe or a device that lies in a folder, and reading it might never end."""
    try:
        is_regular = entry.is_file() or stat.S_ISREG(entry.stat().st_mode)
    except OSError as error:
        return error
    return None if is_regular else OSError("it is not a regular file, and was skipped")


class Identities:
    """Tells whether two paths lead to the same file, which need not exist yet."""

    def __init__(self) -> None:
        self._real_folders: dict[str, str] = {}

    def of(self, path: str) -> object:
        """Equal for two paths if writing to one changes what the other holds.

        That is so for a symbolic link and its target. It is not so for two hard links, because a
        write replaces the file under one name.
        """
        try:
            status = os.stat(path)
        except OSError:
            if os.path.islink(path):
                return os.path.normcase(os.path.realpath(path))
            folder, name = os.path.split(path)
            if folder not in self._real_folders:
                self._real_folders[folder] = os.path.realpath(folder)
            return os.path.normcase(os.path.join(self._real_folders[folder], name))
        # Some file systems give every file the inode number 0.
        if status.st_ino and (status.st_nlink == 1 or stat.S_ISDIR(status.st_mode)):
            return status.st_dev, status.st_ino
        return os.path.normcase(os.path.realpath(path))
