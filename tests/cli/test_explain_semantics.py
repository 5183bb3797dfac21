from spvtables._generated.semantics import LINES


def rows(spvtables, name):
    return [" ".join(line.split()) for line in spvtables("explain", name).out.decode().splitlines()]


def test_an_operation_shows_its_line(spvtables):
    assert f"computes {LINES['FMod'][3]}" in rows(spvtables, "OpFMod")
    assert not any(row.startswith("computes") for row in rows(spvtables, "OpLoad"))


def test_abbreviations_are_spelt_out_to_the_end(spvtables):
    shown = "\n".join(rows(spvtables, "GLSL.std.450.Length"))
    assert "computes GLSL.Length(" in shown and "\nwhere length(v) = " in shown
    assert shown.count("\ndot(a, b) = ") == 1
