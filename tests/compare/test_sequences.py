from itertools import pairwise
from random import Random

from spvtables._compare.sequences import common, uncrossed


def longest_common_length(old, new):
    row = [0] * (len(new) + 1)
    for item in old:
        above, row = row, [0]
        for j, other in enumerate(new):
            row.append(above[j] + 1 if item == other else max(above[j + 1], row[j]))
    return row[-1]


def checked(old, new):
    pairs = common(old, new)
    assert all(old[i] == new[j] for i, j in pairs)
    assert all(a < c and b < d for (a, b), (c, d) in pairwise(pairs))
    return pairs


def test_short_sequences_get_a_longest_alignment():
    random = Random(1)
    for _ in range(500):
        old, new = (random.choices("abcd", k=random.randrange(25)) for _ in range(2))
        assert len(checked(old, new)) == longest_common_length(old, new)


def test_many_edits_get_a_nearly_longest_one():
    random = Random(2)
    for alphabet in (range(4), range(3000)):
        old = random.choices(alphabet, k=3000)
        new = [random.choice(old) if random.random() < 0.1 else item for item in old]
        kept = sum(a == b for a, b in zip(old, new, strict=True))
        assert len(checked(old, new)) >= 0.98 * kept


def test_uncrossed():
    assert uncrossed(list(enumerate([5, 0, 1, 9, 2, 3]))) == [(1, 0), (2, 1), (4, 2), (5, 3)]
