"""What invocations have learnt of each other's accesses, by acquiring what others released.

Releases form a graph, which is searched only when two accesses would otherwise race.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from spvtables._core.limits import MAX_ORDER_SEARCH


class Release(NamedTuple):
    """An invocation's accesses before `tick`, and those that its workgroup had shown it."""

    invocation: int
    tick: int
    group: int
    published: Any


class Knowledge:
    """One release, if any, and all that its `parents` know. It never changes."""

    __slots__ = ("parents", "release")

    def __init__(self, release: Release | None, *parents: Knowledge | None) -> None:
        self.release = release
        self.parents = [each for each in dict.fromkeys(parents) if each]


# It stands in once the graph has grown too large, so that a race may be missed but never invented.
EVERYTHING = Knowledge(None)


def merged(*parts: Knowledge | None) -> Knowledge | None:
    both = Knowledge(None, *parts)
    return both if len(both.parents) > 1 else next(iter(both.parents), None)


class Searches:
    """Each search goes only as far as it must, and resumes for the next question."""

    def __init__(self, group_size: int) -> None:
        self._group_size = group_size
        self._budget = MAX_ORDER_SEARCH
        self._root: Knowledge | None = None

    def knows(self, root: Knowledge, invocation: int, tick: int) -> bool:
        if root is not self._root:
            self._root, self._waiting, self._seen = root, [root], {root}
            self._ticks: dict[int, int] = {}
            self._groups: dict[int, Any] = {}
        group, place = divmod(invocation, self._group_size)
        while EVERYTHING not in self._seen and self._budget > 0:
            shown = self._groups.get(group)
            if self._ticks.get(invocation, 0) > tick or (shown is not None and shown[place] > tick):
                return True
            if not self._waiting:
                return False
            self._visit(self._waiting.pop())
        return True

    def _visit(self, knowledge: Knowledge) -> None:
        self._budget -= 1
        if release := knowledge.release:
            self._ticks[release.invocation] = max(
                self._ticks.get(release.invocation, 0), release.tick
            )
            shown = self._groups.get(release.group, release.published)
            self._groups[release.group] = np.maximum(shown, release.published)
        for parent in knowledge.parents:
            if parent not in self._seen:
                self._seen.add(parent)
                self._waiting.append(parent)
