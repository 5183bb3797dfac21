"""The SPIR-V version that text is assembled for."""

import re

from spvtables._assembler.lexer import leading_comments
from spvtables._core.errors import UnknownNameError, brief, suggestion
from spvtables._generated.release import VERSION

TARGET_ENVIRONMENTS = {
    **{f"spv1.{minor}": (1, minor) for minor in range(VERSION[1] + 1)},
    "vulkan1.0": (1, 0),
    "vulkan1.1": (1, 3),
    "vulkan1.1spv1.4": (1, 4),
    "vulkan1.2": (1, 5),
    "vulkan1.3": (1, 6),
    "vulkan1.4": (1, 6),
    **{
        f"opencl{release}{profile}": (1, 2) if release == "2.2" else (1, 0)
        for release in ("1.2", "2.0", "2.1", "2.2")
        for profile in ("", "embedded")
    },
    **{f"opengl4.{minor}": (1, 0) for minor in (0, 1, 2, 3, 5)},
}
_VERSION_COMMENT = re.compile(r"; Version: (1\.[0-9])(?![0-9])")


def target_version(target_env: str) -> tuple[int, int]:
    if target_env not in TARGET_ENVIRONMENTS:
        hint = suggestion(str(target_env), TARGET_ENVIRONMENTS)
        raise UnknownNameError(f"unknown target environment {brief(target_env)}{hint}")
    return TARGET_ENVIRONMENTS[target_env]


def stated_version(text: str) -> tuple[int, int]:
    """From the first usable `; Version:` among the leading comments, or else the newest."""
    for comment in leading_comments(text):
        match = _VERSION_COMMENT.match(comment[1])
        if match and f"spv{match[1]}" in TARGET_ENVIRONMENTS:
            return TARGET_ENVIRONMENTS[f"spv{match[1]}"]
    return VERSION
