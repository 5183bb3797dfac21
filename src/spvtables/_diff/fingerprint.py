"""A short text by which a build can tell equal modules."""

from __future__ import annotations

from hashlib import sha256
from typing import TYPE_CHECKING

from spvtables._analysis.snapshot import Snapshot
from spvtables._compare.canonical import Canonical
from spvtables._compare.renaming import stated_header
from spvtables._compare.side import Side
from spvtables._diff.inputs import as_module, without_debug

if TYPE_CHECKING:
    from spvtables._binary.module import Module
    from spvtables._binary.words.framing import Binary


def fingerprint(module: Module | Binary) -> str:
    """64 hexadecimal digits, equal for modules in which `diff(ignore_debug=True)` finds no difference.

    Names, lines, the numbers of ids and the order of declarations do not count. It is the same
    on every machine, but may change with the release of spvtables.

    Args:
        module: A module, or its bytes. It need not be valid, and is not changed.

    Raises:
        DecodeError: The bytes are no module.

    >>> from spvtables import assemble
    >>> first = assemble("%a = OpTypeBool %b = OpTypeVoid")
    >>> second = assemble('OpName %b "nothing" %b = OpTypeVoid %a = OpTypeBool')
    >>> fingerprint(first) == fingerprint(second)
    True
    """
    snapshot = Snapshot.of(without_debug(as_module(module)))
    form = stated_header(snapshot), Canonical(Side(snapshot)).rows()
    return sha256(repr(form).encode("ascii")).hexdigest()
