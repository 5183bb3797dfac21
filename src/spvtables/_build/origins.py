"""Which line of the user's program made a call."""

import contextlib
import os
import sys
from types import CodeType

# A function's code, and the place in it. The line is worked out only for a message.
Origin = tuple[CodeType, int]

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_NOT_THE_USERS = (_PACKAGE, contextlib.__file__)


def caller() -> Origin:
    frame = sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(_NOT_THE_USERS):
        frame = frame.f_back
    return frame.f_code, frame.f_lasti


def place_of(origin: Origin) -> str:
    """The file and the line, as in "shader.py:12"."""
    code, offset = origin
    line = next((line for start, end, line in code.co_lines() if start <= offset < end), None)
    return f"{code.co_filename}:{line or code.co_firstlineno}"
