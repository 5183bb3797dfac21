"""The stored cases of the validator's rules: tests/data/validate/rules/RULE.txt.

    === --target-env vulkan1.3          starts a case, with the flags of `spvtables val`
    %x = OpLoad %float %var_Private_float       a line of both modules, in short_form's style
    - %y = OpFAdd %float %x %int_1      a line of the module that breaks the rule
    + %y = OpFAdd %float %x %float_1    a line of the near miss, which is valid
    > error[operand-type]: OpFAdd's ... what we say of the first

Beside the flags may stand "raw", for a module that is not to be completed, and a version such as
"spv1.3". `python -m tests.support.rule_cases FILE...` writes the messages anew, and compares each
verdict with spirv-val's if that is on the PATH.
"""

import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import spvtables as spv
from spvtables._assembler.assembler import Assembly
from spvtables._validate.driver import run_checks
from spvtables._validate.options import Options, environment
from spvtables._validate.text_listing import names_in
from spvtables._validate.validate import report_on
from tests.support import DATA
from tests.support.short_form import completed

RULE_FILES = sorted((DATA / "validate" / "rules").glob("*.txt"))
VALID_FILES = sorted((DATA / "validate" / "valid").glob("*.spvasm"))


def options_of(flags):
    """The keyword arguments of `validate` for a list of flags."""
    options = {}
    for flag, value in zip(flags, [*flags[1:], "--"], strict=False):
        if flag.startswith("--"):
            given = True if value.startswith("--") else int(value) if value.isdigit() else value
            options[flag[2:].replace("-", "_")] = given
    return options


def valid_module(path):
    """The binary and the flags of a file that begins "; spirv-val: FLAGS"."""
    text = path.read_text()
    flags = text.partition("\n")[0].partition("spirv-val:")[2].split()
    stated = "; Version:" in text
    return (
        spv.assemble(text, target_env=None if stated else options_of(flags).get("target_env")),
        flags,
    )


def missteps(binary, flags):
    """The exceptions of checks that could not finish."""
    options = options_of(flags)
    env = environment(options.pop("target_env", None))
    return [error for _, error in run_checks(spv.decode(binary), env, Options(**options)).missteps]


@dataclass
class Case:
    path: Path
    line: int
    heading: str
    lines: list = field(default_factory=list)
    expected: list = field(default_factory=list)

    def __str__(self):
        return f"{self.path.name}:{self.line}"

    @property
    def flags(self):
        words = self.heading.split()[1:]
        before = ["", *words]
        return [
            word
            for word, previous in zip(words, before, strict=False)
            if previous == "--target-env" or not word.startswith(("raw", "spv"))
        ]

    def text(self, side):
        """`side` is "-" for the broken module and "+" for the near miss."""
        lines = [
            line[1:].strip() if line[0] == side else line.strip()
            for line in self.lines
            if line.strip() and (line[0] == side or line[0] not in "-+;")
        ]
        return "\n".join(lines) if "raw" in self.heading.split() else completed(lines)

    def assembly(self, side):
        versions = [word for word in self.heading.split() if word.startswith("spv")]
        target = versions[0] if versions else options_of(self.flags).get("target_env")
        return Assembly(self.text(side), target, True, False, sys.maxsize)

    def binary(self, side):
        return self.assembly(side).binary

    def said(self, side):
        assembly, options = self.assembly(side), options_of(self.flags)
        env = environment(options.pop("target_env", None))
        report = report_on(assembly.binary, env, Options(**options), names=names_in(assembly))
        return [str(each).partition("\n")[0] for each in report.problems + report.warnings]


def cases_in(path):
    cases = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if line.startswith("==="):
            cases.append(Case(path, number, line))
        elif line.startswith(">"):
            cases[-1].expected.append(line[2:])
        elif cases:
            cases[-1].lines.append(line)
    return cases


def _reference_says(binary, flags):
    result = subprocess.run(["spirv-val", *flags, "-"], input=binary, capture_output=True)
    return (
        result.stderr.decode(errors="replace").strip()[:400] or "error" if result.returncode else ""
    )


def _complaints(case):
    if not any(f"[{case.path.stem}]" in line for line in case.expected):
        yield f"the rule {case.path.stem} is not broken; we say {case.expected}"
    if said := case.said("+"):
        yield f"we refuse the near miss: {said}"
    yield from (f"a check failed: {each!r}" for each in missteps(case.binary("+"), case.flags))
    if shutil.which("spirv-val"):
        theirs = _reference_says(case.binary("-"), case.flags)
        if bool(theirs) != any(line.startswith("error") for line in case.expected):
            yield f"spirv-val says {theirs or 'that it is valid'}"
        if theirs := _reference_says(case.binary("+"), case.flags):
            yield f"spirv-val refuses the near miss: {theirs}"


def refresh(path):
    blocks = []
    for case in cases_in(path):
        try:
            case.expected = case.said("-")
            for complaint in _complaints(case):
                print(f"{case}: {complaint}")
        except spv.SpirvError as error:
            print(f"{case}: {error}")
        body = "\n".join([case.heading, *case.lines]).rstrip()
        blocks.append("\n".join([body, *(f"> {line}" for line in case.expected)]) + "\n")
    path.write_text("\n".join(blocks))


if __name__ == "__main__":
    for each in map(Path, sys.argv[1:]) if sys.argv[1:] else RULE_FILES:
        refresh(each)
