"""What the fuzzer, the property tests and the stored findings all run."""

import spvtables as spv
from tests.support import exercise, general_paths, rule_cases


def decoder(data):
    general_paths.assert_readers_agree(data)
    general_paths.assert_printers_agree(data)
    exercise.exercise_binary(data)
    exercise.exercise_instructions(data)


def assembler(data):
    text = data.decode("utf-8", "surrogateescape")
    general_paths.assert_encoders_agree(text)
    exercise.exercise_text(text)


def validator(data):
    report = spv.validate(data)
    assert all(line.isprintable() for line in str(report).split("\n"))
    for flags in ([], ["--target-env", "vulkan1.3"], ["--target-env", "opencl2.2"]):
        if spv.validate(data, **rule_cases.options_of(flags)).ok:
            assert rule_cases.missteps(data, flags) == []
    return report


TARGETS = {
    "validator": validator,
    "decoder": decoder,
    "assembler": assembler,
    "listing": exercise.exercise_listing,
}
