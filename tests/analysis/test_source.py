import pickle

import pytest

import spvtables as spv
from spvtables._analysis.snapshot import Snapshot
from tests.support import DATA, EXAMPLE_SHADERS, SHADERS, module_of
from tests.support.pictures import module_from

# Compiled by `glslang -V`, with the flag that ends each name.
SOURCES = DATA / "sources"
STEPS = EXAMPLE_SHADERS / "steps.spv"
MOVED = {
    2: ("./inc/light.glsl", 3, "    return x * 2.0;"),
    3: ("moved.frag", 10, "    float s = light(v) * 3.0;"),
    4: ("moved.frag", 100, "    s *= 4.0;"),
    5: ("made.glsl", 7, "    s *= 5.0;"),
    6: ("made.glsl", 20, "    c = s * 6.0;"),
}


def places_of_products(name):
    """Each multiplication in these shaders has a factor of its own."""
    module = spv.load(SOURCES / name)
    places = {
        module.definition(each.operands[1]).operands[0]: spv.source_of(module, each)
        for each in module.find(spv.Op.FMul)
    }
    return {factor: (place.file, place.line, place.text) for factor, place in places.items()}


@pytest.mark.parametrize("name", ["moved-g.spv", "moved-gVS.spv"])
def test_places_follow_includes_and_line_directives(name):
    assert places_of_products(name) == MOVED


def test_a_place_has_no_text_unless_the_module_holds_it():
    expected = {factor: (file, line, None) for factor, (file, line, _) in MOVED.items()}
    assert places_of_products("moved-gV.spv") == expected
    assert spv.source_files(spv.load(SOURCES / "moved-gV.spv")) == []


def test_old_glsl_counts_the_directive_itself():
    assert places_of_products("old-g.spv") == {
        2: ("old.vert", 3, "    gl_PointSize *= 2.0;"),
        3: ("old.vert", 51, "    gl_PointSize *= 3.0;"),
    }


@pytest.mark.parametrize("name", ["moved-g.spv", "moved-gVS.spv"])
def test_files_come_back_as_they_were_compiled(name):
    files = spv.source_files(spv.load(SOURCES / name))
    assert sorted(file.name for file in files) == ["./inc/light.glsl", "moved.frag"]
    for file in pickle.loads(pickle.dumps(files)):
        assert file.text.encode() == (SOURCES / file.name).read_bytes()


def test_rich_debug_information():
    module = spv.load(DATA / "edges" / "rich-debug-info.spv")
    lines = (DATA / "edges" / "rich-debug-info.comp").read_text().splitlines()
    places = [spv.source_of(module, each) for each in module.find(spv.Op.Store)]
    assert places and all(place.text == lines[place.line - 1] for place in places)


def test_a_mark_holds_until_the_next_or_the_end_of_its_block():
    module = module_of("""
        %1 = OpString "a.glsl"
             OpNop
             OpLine %1 3 7
        %2 = OpFunction %8 None %9
        %3 = OpLabel
             OpNoLine
             OpNop
             OpLine %1 4 0
             OpBranch %4
        %4 = OpLabel
             OpLine %77 5 0
             OpReturn
        """)
    places = [str(spv.source_of(module, each) or "") for each in module]
    assert places == ["", "", *["a.glsl:3:7"] * 3, "", "", "a.glsl:4", "a.glsl:4", "", "", ""]


CONTINUED = {
    "core": 'OpSource GLSL 450 %1 "{}"\nOpSourceContinued "{}"\nOpLine %1 2 0\nOpNop',
    "debug set": """
        %set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
        %first = OpString "{}"
        %rest = OpString "{}"
        %uint = OpTypeInt 32 0
        %two = OpConstant %uint 2
        %source = OpExtInst %void %set DebugSource %1 %first
        %more = OpExtInst %void %set DebugSourceContinued %rest
        %line = OpExtInst %void %set DebugLine %source %two %two %two %two
        OpNop""",
}


@pytest.mark.parametrize("kind", CONTINUED)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_text_may_be_continued_in_the_middle_of_a_character(kind, end):
    text = CONTINUED[kind].format(f"one{end}gr\udcc3", f"\udcb6sse{end}three")
    module = module_of(f'%1 = OpString "a"\n{text}')
    assert spv.source_of(module, module[-1]).text == "grösse"
    assert spv.source_files(module) == [spv.SourceFile("a", f"one{end}grösse{end}three")]


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("\ufeffone", 1, "one"),
        ("one\n", 2, None),
        ("prologue\n#line 1\none", 1, "one"),
        ("#line 0x1F\nhex", 31, "hex"),
        ("#line 0X10 2\nhex", 16, "hex"),
        ("#line 010\noctal", 8, "octal"),
        ("#line (12)\ntwelve", 12, "twelve"),
        ("#line 0\nzero\none", 1, "one"),
        ("#line START\nunknown", 2, None),
        ("#line 3 + 4\nseven", 3, None),
        ("#line START\nunknown\n#line 2\ntwo", 2, "two"),
        ("#if A\n#line 9\nnine\n#endif", 9, "nine"),
        ("#if A\n#line 9\nnine\n#endif\nfive or eleven", 11, None),
        ("#if A\n#line 9\nnine\n#endif\nfive or eleven", 5, None),
        ("#if A\n#line 9\n#endif\n#line 20\ntwenty", 20, "twenty"),
        ("#if A\n#line 9\n#elif B\nfour\n#else\nsix\n#endif", 6, "six"),
        ("#if A\n#line 9\n#else\n#endif\nfive or eleven", 5, None),
        ("#ifdef A\n#if B\n#line 9\n#endif\n#endif\nsix or eleven", 6, None),
        ("#ifdef A\n#if B\n#endif\n#endif\n#endif\nsix", 6, "six"),
        ("one\n#if 0\n#line 1\nskipped\n#endif", 1, None),
        ("// /*\n#line 9\nnine", 9, "nine"),
        ("/* */ #line 9\nnine", 9, "nine"),
        ("/*/\n#line 9\n*/ three", 3, "*/ three"),
        ("#version 310 es\n#line 9\nnine", 9, "nine"),
        ("#version 100\n#line 9\nnine", 9, "nine"),
    ],
)
def test_lines_are_numbered_as_a_compiler_does(text, line, expected):
    module = module_of(f'%1 = OpString "a"\nOpSource GLSL 450 %1 "{text}"\nOpLine %1 {line} 0')
    assert spv.source_of(module, module[-1]).text == expected


def test_linked_modules_may_hold_two_files_of_one_name():
    module = module_of("""
        %1 = OpString "a"
        %2 = OpString "a"
        OpSource GLSL 450 %1 "one"
        OpSource GLSL 450 %2 "other"
        OpLine %1 1 0
        OpLine %2 1 0
        """)
    assert [spv.source_of(module, each).text for each in module[-2:]] == ["one", "other"]


def test_a_loop_reads_the_module_once_and_an_edit_is_seen(monkeypatch):
    module, reads, read = spv.load(STEPS), [], Snapshot.__init__
    monkeypatch.setattr(Snapshot, "__init__", lambda *arguments: reads.append(read(*arguments)))
    assert {spv.source_of(module, each).line for each in module.find(spv.Op.Store)} == {14, 15}
    assert len(reads) == 1
    for mark in module.find(spv.Op.Line):
        module.remove(mark)
    assert not any(spv.source_of(module, each) for each in module)
    with pytest.raises(spv.EditError, match="not in the module"):
        spv.source_of(module, mark)


@pytest.mark.parametrize("name", ["moved-g.spv", "moved-gVS.spv"])
def test_a_listing_has_each_source_line_above_its_instructions(name):
    data = (SOURCES / name).read_bytes()
    text = spv.disassemble(data, source=True, indent=False)
    after = text.partition("\n; made.glsl:7: s *= 5.0;\n")[2].partition("\n; ")[0]
    assert "%float_5" in after and "%float_6" not in after
    assert text.count("; made.glsl:7:") == 1
    assert spv.assemble(text) == spv.assemble(spv.disassemble(data))
    assert spv.assemble(spv.disassemble(data, source=True, exact=True), exact=True) == data


def test_a_source_line_stays_a_short_comment():
    module = module_from(
        '%file = OpString "a\nOpKill"',
        f'OpSource GLSL 450 %file "\x1b[31m\x0c{"x" * 9000}"',
        "OpLine %file 1 0",
        "OpReturn",
    )
    (note,) = {*spv.disassemble(module, source=True).split("\n")}.difference(
        spv.disassemble(module).split("\n")
    )
    assert note.strip().startswith(r"; a\nOpKill:1: \x1b[31m\x0cxxx") and len(note) < 300


@pytest.mark.parametrize("path", [*SHADERS, SOURCES / "moved-gVS.spv"], ids=lambda path: path.name)
def test_one_function_comes_with_all_that_it_needs_but_its_callees(path):
    module = spv.load(path)
    calls = spv.call_graph(module)
    for function in module.functions():
        part = module_of(spv.disassemble(module, function=function.id, friendly_names=False))
        assert part.functions() == [function]
        missing = {id for each in part for id in each.ids if not part.definition(id)}
        assert missing == set(calls.callees(function.id))
        for id in filter(None, (each.result_id for each in part)):
            assert part.name_of(id) == module.name_of(id)
            assert part.decorations(id) == module.decorations(id)


def test_one_function_comes_with_nothing_else():
    text = spv.disassemble(spv.load(STEPS), function="next")
    assert "OpSwitch" in text and "OpLine %1 4 " in text
    assert [word for word in ("%main", "%Data", "%bool", "OpDecorate") if word in text] == []
    alone = spv.disassemble(spv.load(EXAMPLE_SHADERS / "tint.spv"), function="main")
    spv.validate(spv.assemble(alone)).check()


def test_groups_forward_pointers_and_continued_structs_are_followed():
    needed = """
        OpDecorate %1 Restrict
        %1 = OpDecorationGroup
        OpGroupDecorate %1 %5 %20
        OpTypeForwardPointer %2 CrossWorkgroup
        %3 = OpTypeStruct %2
        OpTypeStructContinuedINTEL %2
        %2 = OpTypePointer CrossWorkgroup %3
        %4 = OpFunction %2 None %9
        %5 = OpFunctionParameter %2
        OpFunctionEnd
    """
    text = spv.disassemble(module_of(f"%20 = OpTypeBool{needed}"), function=4, friendly_names=False)
    assert module_of(text)[:] == module_of(needed)[:]
