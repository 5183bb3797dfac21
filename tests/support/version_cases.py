"""The stored cases of `set_version`: tests/data/edits/versions.txt.

=== 1.4 1.3 a title       starts a case, with the old version and the new one
%x = OpLoad ...           a line of the module, in short_form's style
+ OpSelect %v2bool        text that the result's listing holds
- OpCopyLogical           text that it does not hold
! OpPtrDiff needs 1.4     what the refusal says
"""

from dataclasses import dataclass

from tests.support import DATA
from tests.support.named_ids import named


@dataclass
class Case:
    title: str
    old: tuple
    new: tuple
    text: str
    present: list
    absent: list
    refusal: str

    def module(self):
        return named(self.text, self.old)[0]


def _case(text):
    heading, *lines = text.strip().splitlines()
    old, new, title = heading.split(maxsplit=2)
    present, absent, refusal = ([e[2:] for e in lines if e[0] == sign] for sign in "+-!")
    code = "\n".join(each for each in lines if each[0] not in "+-!")
    versions = (tuple(map(int, each.split("."))) for each in (old, new))
    return Case(title, *versions, code, present, absent, "".join(refusal))


CASES = list(map(_case, (DATA / "edits" / "versions.txt").read_text().split("===")[1:]))
