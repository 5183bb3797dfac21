"""Which line of the user's program made a call."""

import contextlib
import os
import sys
from types import FrameType

from spvtables._analysis.source.python_origins import Origin, file_and_line

_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep
_NOT_THE_USERS = (_PACKAGE, contextlib.__file__)


def users_frame() -> FrameType:
    frame = sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(_NOT_THE_USERS):
        frame = frame.f_back
    return frame


def caller() -> Origin:
    frame = users_frame()
    return frame.f_code, frame.f_lasti


def place_of(origin: Origin) -> str:
    """The file and the line, as in "shader.py:12"."""
    return "{}:{}".format(*file_and_line(origin))
