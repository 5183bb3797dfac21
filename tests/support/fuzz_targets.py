"""What the fuzzer, the property tests and the stored findings all run."""

from tests.support import exercise, general_paths


def decoder(data):
    general_paths.assert_readers_agree(data)
    general_paths.assert_printers_agree(data)
    exercise.exercise_binary(data)
    exercise.exercise_instructions(data)


def assembler(data):
    text = data.decode("utf-8", "surrogateescape")
    general_paths.assert_encoders_agree(text)
    exercise.exercise_text(text)


TARGETS = {"decoder": decoder, "assembler": assembler, "listing": exercise.exercise_listing}
