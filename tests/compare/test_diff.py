"""What counts as a difference, and how it is shown."""

import pickle
from html.parser import HTMLParser

import pytest

import spvtables as spv
from spvtables import Op
from tests.support import DATA, EXAMPLE_SHADERS, binary, module_of
from tests.support.alike import chained_blocks
from tests.support.differing import changed_text_lines, without_debug

BUILDS = DATA / "compare"
TYPES = "%void = OpTypeVoid %fn = OpTypeFunction %void %int = OpTypeInt 32 1 %k = OpConstant %int 2"


def function(code, name="f"):
    return f" %{name} = OpFunction %void None %fn %{name}0 = OpLabel {code} OpReturn OpFunctionEnd "


def diff_of(old, new, **options):
    return spv.diff(module_of(old), module_of(new), **options)


def changed(change):
    lines = (line for hunk in change.hunks for line in hunk.lines if line.sign != " ")
    return [line.sign + line.text.strip() for line in lines]


def marks(change):
    lines = (line for hunk in change.hunks for line in hunk.lines)
    return [line.text[start:stop] for line in lines for start, stop in line.marks]


@pytest.mark.parametrize("name", ["constant", "operator", "factor", "call", "statement"])
@pytest.mark.parametrize("prepare", [spv.Module.copy, without_debug])
def test_two_builds_that_differ_in_one_line(name, prepare):
    old, new = (prepare(spv.load(BUILDS / f"{each}.spv")) for each in ("lights", name))
    assert 0 < len(changed(spv.diff(old, new))) <= 10
    assert 0 < changed_text_lines(old, new) <= 30


def test_the_whole_text():
    old, new = (spv.load(BUILDS / f"{each}.spv") for each in ("lights", "operator"))
    change = spv.diff(old, new, context=1)
    assert (
        change.format(old_name="a.spv", new_name="b.spv") == (BUILDS / "operator.diff").read_text()
    )
    assert marks(change) == ["OpFAdd", "OpFSub"]
    (removed,), (added,) = change.removed, change.added
    assert old.index(removed) == new.index(added) == change.hunks[0].old_start
    assert pickle.loads(pickle.dumps(change)) == change
    assert b"_diff" not in pickle.dumps(change)


def test_the_interface_comes_first():
    old = spv.load(EXAMPLE_SHADERS / "tint.spv")
    new = old.copy()
    spv.edit.remap_bindings(new, {(0, 0): (0, 7)})
    change = spv.diff(old, new)
    (sentence,) = change.interface_changes
    assert "binding 7" in sentence and change.summary.endswith("; the interface changed.")
    assert str(change).splitlines()[:2] == ["The interface changed:", f"  {sentence}"]


def test_an_interface_that_cannot_be_read():
    change = spv.diff(binary((Op.EntryPoint, 0)), binary())
    assert change.interface_changes is None and "cannot be compared" in str(change)
    assert changed(change) == ["-OpUnknown(15, 2) 0"]


def test_of_the_header_only_the_version_and_the_schema_count():
    old = module_of(TYPES)
    new = old.copy()
    new.header = old.header.replace(generator=5, bound=999, byte_order="big")
    assert spv.diff(old, new).same
    new.header = old.header.replace(version=(1, 3))
    change = spv.diff(old, new)
    assert (change.same, change.removed, change.added) == (False, [], [])
    assert changed(change) == ["-; Version: 1.6", "+; Version: 1.3"]
    new.header = old.header.replace(schema=1)
    assert changed(spv.diff(old, new)) == ["-; Schema: 0", "+; Schema: 1"]


@pytest.mark.parametrize(
    ("frame", "first", "second"),
    [
        (TYPES + function("{} {}"), "%a = OpIAdd %int %k %k", "%b = OpISub %int %k %k"),
        ("OpSource GLSL 450 {} {}", 'OpSourceContinued "a"', 'OpSourceContinued "b"'),
        ("{} {}", 'OpModuleProcessed "a"', 'OpModuleProcessed "b"'),
        ("{} {}", "OpUnknown(999, 1)", "OpUnknown(998, 1)"),
        (
            '%s = OpString "" OpLine %s 1 0 {} OpLine %s 2 0 {}',
            "%a = OpTypeVoid",
            "%b = OpTypeBool",
        ),
    ],
)
def test_where_order_matters(frame, first, second):
    change = diff_of(frame.format(first, second), frame.format(second, first))
    assert not change.same and change.removed and change.added


def test_a_moved_block_shows_as_its_label():
    blocks = "%a = OpLabel %x = OpIAdd %int %k %k OpReturn", "%b = OpLabel OpNop OpKill"
    frame = TYPES + function("OpBranchConditional %k %a %b {} {} %end = OpLabel")
    change = diff_of(frame.format(*blocks), frame.format(*blocks[::-1]))
    assert [each.opcode for each in change.removed + change.added] == [Op.Label] * 2
    assert changed(change)[1].endswith("OpLabel  ; this block has moved here")


def test_functions_that_come_and_go():
    gone = function("%a = OpIAdd %int %k %k " + "OpNop " * 20, "gone")
    fresh = function("OpNoLine " * 20, "fresh")
    change = diff_of(f'OpName %gone "gone" {TYPES} {gone}', f'OpName %fresh "new" {TYPES} {fresh}')
    assert [hunk.heading for hunk in change.hunks] == ["declarations", "%gone", "%new"]


_VARIABLES = (
    "{} %int = OpTypeInt 32 1 %p = OpTypePointer Uniform %int %a = OpVariable %p Uniform "
    "%b = OpVariable %p Uniform"
) + function("%x = OpLoad %int %a OpStore %b %x %y = OpLoad %int %a OpStore %b %y")


@pytest.mark.parametrize(
    "notes", ['OpName {} "in" OpName {} "out"', "OpDecorate {} Binding 0 OpDecorate {} Binding 1"]
)
def test_names_and_bindings_are_only_hints(notes):
    old, new = (_VARIABLES.format(notes.format(*ids)) for ids in (["%a", "%b"], ["%b", "%a"]))
    assert [each.name for each in diff_of(old, new).added] == [notes.split()[0]] * 2


def test_a_changed_constant_keeps_its_old_name_and_other_old_ids_stay_apart():
    assert changed(diff_of(TYPES, TYPES.replace("%int 2", "%int 3"))) == [
        "-%int_2 = OpConstant %int 2",
        "+%int_3 = OpConstant %int 3",
    ]
    assert changed(
        diff_of("%1 = OpTypeSampler %2 = OpTypeFunction %3", "%1 = OpTypeFunction %3")
    ) == ["-%1_old = OpTypeSampler"]


def test_ignore_debug():
    module = spv.load(DATA / "edges" / "rich-debug-info.spv")
    before = spv.encode(module)
    assert not spv.diff(module, without_debug(module)).same
    assert spv.diff(module, without_debug(module), ignore_debug=True).same
    assert spv.encode(module) == before
    old, new = (spv.load(BUILDS / f"{each}.spv") for each in ("lights", "operator"))
    change = spv.diff(without_debug(old), new, ignore_debug=True)
    assert [hunk.heading for hunk in change.hunks] == ["%main"]


def test_ignore_debug_where_a_debug_set_has_to_stay():
    text = '%s = OpExtInstImport "DebugInfo" %d = OpExtInst %t %s DebugInfoNone %u = OpUndef %d'
    assert diff_of(text, f'{text} OpName %u "u"', ignore_debug=True).same


def test_unknown_instructions():
    old, new = (binary((Op.TypeBool, 1), (999, 70, word)) for word in (80, 81))
    assert changed(spv.diff(old, new)) == ["-OpUnknown(999, 3) 70 80", "+OpUnknown(999, 3) 70 81"]


def test_an_unknown_word_may_be_an_id():
    old, new = (binary((Op.TypeBool, a), (Op.TypeVoid, b), (999, 1)) for a, b in ((1, 2), (2, 1)))
    assert "it may hold ids" in changed(spv.diff(old, new))[1]
    old, new = (binary((Op.TypeBool, id), (Op.Decorate, id, 99999, 1)) for id in (1, 2))
    assert spv.diff(old, new).same


def test_the_operands_of_an_unknown_set_are_ids():
    def module(a, b):
        types = (Op.TypeBool, a), (Op.TypeVoid, b)
        return binary((Op.ExtInstImport, 5, ord("x")), *types, (Op.ExtInst, a, 6, 5, 1, b))

    assert spv.diff(module(1, 2), module(2, 1)).same


def test_a_change_that_assembly_does_not_show():
    old, new = (binary((Op.Name, 1, word)) for word in (0x61, 0x7A000061))
    removed, added = changed(spv.diff(old, new))
    assert removed.endswith(" 97") and added.endswith(f" {0x7A000061}")


def test_embedded_source_is_compared_line_by_line():
    source = "".join(f"int line{number};\n" for number in range(50))
    text = f'%f = OpString "f" OpSource GLSL 450 %f "{source}"'
    (hunk,) = diff_of(text, text.replace("line20", "other"), context=1).hunks
    assert list(map(str, hunk.lines)) == [
        " int line19;",
        "-int line20;",
        "+int other;",
        " int line21;",
    ]


class _Text(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_text_from_a_module_stays_text():
    change = diff_of('OpSourceExtension "a"', 'OpSourceExtension "<b>\x1b[2J\r&amp;"')
    assert "\x1b" not in str(change) and "\r" not in str(change)
    page = _Text(change._repr_html_())
    assert (page.tags, page.text) == ({"pre", "span"}, str(change))


def test_a_notebook_shows_only_the_start_of_a_long_diff():
    change = spv.diff(chained_blocks(1), chained_blocks(500))
    *shown, rest, summary = _Text(change._repr_html_()).text.splitlines()
    assert shown == str(change).splitlines()[: len(shown)] and len(shown) < 500
    assert "more lines" in rest and summary == change.summary


def test_colour_marks_the_operand():
    text = diff_of("OpMemoryModel Logical Simple", "OpMemoryModel Logical Vulkan").format(
        color=True
    )
    assert "OpMemoryModel Logical \x1b[7mSimple\x1b[27m\x1b[0m\n\x1b[32m+" in text


def test_wrong_arguments():
    with pytest.raises(spv.DecodeError):
        spv.diff(b"text", binary())
    with pytest.raises(TypeError):
        spv.diff("old.spv", "new.spv")
    with pytest.raises(ValueError, match="context"):
        spv.diff(binary(), binary(), context=-1)


def test_changed_instructions_are_those_of_the_modules_whether_decoded_or_not():
    old, new = (spv.assemble(TYPES.replace("%int 2", f"%int {value}")) for value in (-2, -3))
    modules = spv.decode(old), spv.decode(new)
    of_modules, of_bytes = spv.diff(*modules), spv.diff(old, new)
    assert of_modules.removed[0] is modules[0][-1] and of_modules.added[0] is modules[1][-1]
    found = [(each.operands, each.offset) for each in of_bytes.removed + of_bytes.added]
    assert found == [((-2,), modules[0][-1].offset), ((-3,), modules[1][-1].offset)]


@pytest.mark.parametrize("listed", ["%a %b", "%b %a"])
def test_an_entry_point_tells_apart_variables_that_only_it_lists(listed):
    def shader(listed, storage):
        return (
            f'OpEntryPoint Vertex %f "main" {listed} {TYPES} %p = OpTypePointer Private %int '
            f"%a = OpVariable %p {storage} %b = OpVariable %p {storage} %k {function('')}"
        )

    def variables(module):
        return module.find(Op.EntryPoint)[0].ids[1:]

    old = module_of(shader("%a %b", "Private"))
    new = module_of(shader(listed, "Output").replace("Pointer Private", "Pointer Output"))
    ids = spv.diff(old, new).ids
    assert tuple(map(ids.get, variables(old))) == variables(new)
