"""What depends on whether a person is watching: colour, and a count of the files done."""

from __future__ import annotations

import os
import sys

from spvtables._cli import streams

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from typing import TextIO

_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 4


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def wants_color(stream: TextIO | None) -> bool:
    """Whether to use colour on `stream` when no flag says. Readies a Windows console for it."""
    if stream is None or not stream.isatty() or not _enable_escape_codes(stream):
        return False
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _enable_escape_codes(stream: TextIO) -> bool:
    """A Windows console shows escape codes as junk until it is asked to obey them, if it can."""
    if sys.platform == "win32":
        import ctypes  # Slow to import, and only Windows has msvcrt.
        import msvcrt

        console = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        mode = ctypes.c_ulong()
        kernel = ctypes.windll.kernel32
        return bool(
            kernel.GetConsoleMode(console, ctypes.pointer(mode))
            and kernel.SetConsoleMode(console, mode.value | _ENABLE_VIRTUAL_TERMINAL_PROCESSING)
        )
    return True


class Progress:
    """Keeps "3/10" on the last line of a terminal. It uses no escape code, so any terminal does."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._done = 0
        self._is_shown = is_terminal(sys.stderr)

    def advance(self, messages: list[str]) -> None:
        """Counts one more file, and prints its messages."""
        self._done += 1
        for message in messages:
            self._erase()
            streams.say(message)
        if self._is_shown:
            streams.say(f"\r{self._done}/{self._total}", end="")

    def _erase(self) -> None:
        if self._is_shown:
            streams.say(f"\r{' ' * len(f'{self._total}/{self._total}')}\r", end="")

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        self._erase()
