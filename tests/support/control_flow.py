"""Seeded functions that are nothing but control flow: structured ones, and those nearly so."""

import re
from itertools import count


def structured(random, depth=3):
    """The lines of a valid body: nested selections, loops and switches, with breaks and returns."""
    return _Writer(random).body(depth)


def disturbed(random, lines, changes):
    """Some labels in branches and merges are swapped for others, and some merges are dropped."""
    lines = list(lines)
    labels = [line.split()[0] for line in lines if line.endswith("OpLabel")]
    for _ in range(changes if labels else 0):
        at = random.choice([at for at, line in enumerate(lines) if "OpLabel" not in line])
        named = list(re.finditer(r"%b\d+", lines[at]))
        if "Merge" in lines[at] and random.random() < 0.2:
            del lines[at]
        elif named:
            start, end = random.choice(named).span()
            lines[at] = lines[at][:start] + random.choice(labels) + lines[at][end:]
        else:
            lines[at] = f"OpBranch {random.choice(labels)}"
    return lines


class _Writer:
    def __init__(self, random):
        self._random = random
        self._labels = (f"%b{number}" for number in count())
        self._lines = []

    def body(self, depth):
        self._statements(depth, [])
        return [*self._lines, "OpReturn"]

    def _add(self, *lines):
        self._lines += [f"{line} = OpLabel" if line[0] == "%" else line for line in lines]

    def _statements(self, depth, exits):
        """`exits` holds the labels that a break or a continue may name."""
        for _ in range(self._random.randrange(3) if depth else 0):
            kinds = [self._selection, self._loop, self._switch, self._early_exit]
            self._random.choice(kinds)(depth - 1, exits)

    def _leave(self, exits, target):
        choice = self._random.choice([target] * 4 + exits + [None])
        self._add(f"OpBranch {choice}" if choice else "OpReturn")

    def _early_exit(self, depth, exits):
        onward = next(self._labels)
        exit = self._random.choice([*exits, None])
        self._add(
            f"OpBranchConditional %true {exit} {onward}" if exit else f"OpBranch {onward}", onward
        )

    def _selection(self, depth, exits):
        *arms, end = [next(self._labels) for _ in range(self._random.choice([2, 3]))]
        targets = " ".join([*arms, end][:2])
        self._add(f"OpSelectionMerge {end} None", f"OpBranchConditional %true {targets}")
        for arm in arms:
            self._add(arm)
            self._statements(depth, exits)
            self._leave(exits, end)
        self._add(end)

    def _loop(self, depth, exits):
        header, body, onward, end = (next(self._labels) for _ in range(4))
        if self._lines and "OpLabel" in self._lines[-1] and self._random.random() < 0.5:
            header = self._lines[-1].split()[0]
        else:
            self._add(f"OpBranch {header}", header)
        if self._random.random() < 0.2:
            self._add(
                f"OpLoopMerge {end} {header} None", f"OpBranchConditional %true {header} {end}", end
            )
            return
        self._add(f"OpLoopMerge {end} {onward} None", self._onward(body, end), body)
        self._statements(depth, [end, onward])
        self._leave([end], onward)
        self._add(onward)
        if self._random.random() < 0.3:
            self._early_exit(depth, [])
        self._add(self._onward(header, end), end)

    def _onward(self, target, end):
        return self._random.choice(
            [f"OpBranch {target}", f"OpBranchConditional %true {target} {end}"]
        )

    def _switch(self, depth, exits):
        *cases, end = [next(self._labels) for _ in range(self._random.randrange(2, 5))]
        default = self._random.choice([end, *cases])
        listed = [case for case in cases if case != default or self._random.random() < 0.3]
        pairs = " ".join(f"{value} {case}" for value, case in enumerate(listed))
        self._add(f"OpSelectionMerge {end} None", f"OpSwitch %int_1 {default} {pairs}")
        for case, following in zip(cases, [*cases[1:], end], strict=True):
            self._add(case)
            self._statements(depth, [end, *exits[1:]] if len(exits) != 1 else [end])
            self._leave([end], following)
        self._add(end)
