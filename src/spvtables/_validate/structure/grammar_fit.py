"""Whether each instruction's words fit the grammar."""

from spvtables._binary.operands.walker import OVERLOOKED
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

UNREADABLE = Rule(
    "unreadable",
    "A binary is a header of five words, followed by instructions that each begin with their "
    "length. Input that cannot be split in this way is damaged, or is not SPIR-V.",
)
GRAMMAR = Rule(
    "grammar",
    "An instruction's opcode, enumerants and number of operands must be those of the grammar. "
    "What is unknown may come from a newer release of SPIR-V than this library knows.",
)


def check_grammar_fit(v: Validation) -> bool:
    for anatomy, indices in v.snapshot.alike.items():
        if anatomy.problem is None:
            continue
        if anatomy.problem != OVERLOOKED:
            for index in indices:
                words = v.snapshot.words[index]
                subject = v.subject(words) if anatomy.spans or anatomy.result else "an instruction"
                v.report(GRAMMAR, f"{subject} does not fit the grammar: {anatomy.problem}", index)
        elif anatomy.ext_set:
            # spirv-val has no grammar for some sets, and so lets their operands be missing.
            for index in indices:
                v.warn(GRAMMAR, f"{v.subject(v.snapshot.words[index])} lacks an operand", on=index)
            v.unsound.update(indices)
    return not v.problems
