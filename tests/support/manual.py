"""Finds and runs the examples in a page of the manual."""

import doctest
import re

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def failed_examples(text):
    examples = doctest.DocTestParser().get_doctest(text, {}, "manual", None, 0)
    return doctest.DocTestRunner(optionflags=FLAGS).run(examples).failed
