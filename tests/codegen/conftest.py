"""A scratch project pinned to a miniature grammar, which renders in about a second."""

import copy
import json
import re
import shutil

import jinja2
import pytest

import spvtables as spv
from codegen.__main__ import main
from codegen.history import write_history
from codegen.pin import Pin
from tests.support import EXAMPLE_SHADERS, ROOT, copy_project, run_python

CORE, GLSL = "spirv.core.grammar.json", "extinst.glsl.std.450.grammar.json"


def _miniature():
    """Only what the hand-written code and the example shader name, and a few spare entries."""
    core, glsl = (json.loads((ROOT / "grammar" / name).read_bytes()) for name in (CORE, GLSL))
    paths = (ROOT / "src" / "spvtables").glob("_[!g]*/**/*.py")
    source = " ".join(path.read_text() for path in paths)
    named = re.findall(r"\b(?:Op\.|opcodes\.Op|ops\.)(\w+)", source)
    for imported in re.findall(r"opcodes import (\([^)]*|.*)", source):
        named += re.findall(r"\bOp(\w+)", imported)
    wanted = {f"Op{name}" for name in [*named, "Kill", "Undef", "Nop"]}
    wanted |= {each.name for each in spv.load(EXAMPLE_SHADERS / "tint.spv")}
    core["instructions"] = [each for each in core["instructions"] if each["opname"] in wanted]
    words = set(re.findall(r"\w+", source))
    members = set(re.findall(r"(?=\b([A-Z]\w+)\.(\w+))", source))
    for kind in core["operand_kinds"]:
        kind["enumerants"] = [
            each
            for each in kind.get("enumerants", [])
            if int(str(each["value"]), 0) < 42 or (kind["kind"], each["enumerant"]) in members
        ]
    text = json.dumps(
        [core["instructions"], [kind["enumerants"] for kind in core["operand_kinds"]]]
    )
    used = set(re.findall(r"\w+", text)) | words
    core["operand_kinds"] = [kind for kind in core["operand_kinds"] if kind["kind"] in used]
    glsl["instructions"] = glsl["instructions"][29:32]
    return {CORE: core, GLSL: glsl}


class Upstream:
    """A release that a test changes before it upgrades to it."""

    def __init__(self, documents):
        self.documents = copy.deepcopy(documents)
        self.core, self.glsl = self.documents[CORE], self.documents[GLSL]

    def instruction(self, name):
        return next(each for each in self.core["instructions"] if each["opname"] == name)

    def enumerants(self, kind):
        return next(each for each in self.core["operand_kinds"] if each["kind"] == kind)[
            "enumerants"
        ]

    def enumerant(self, kind, name):
        return next(each for each in self.enumerants(kind) if each["enumerant"] == name)

    def files(self):
        """By their path in a checkout."""
        grammars = {
            f"include/spirv/unified1/{name}": json.dumps(each, indent=1).encode()
            for name, each in self.documents.items()
        }
        registry, licence = (
            (ROOT / "grammar" / name).read_bytes() for name in ("spir-v.xml", "LICENSE")
        )
        return {**grammars, "include/spirv/spir-v.xml": registry, "LICENSE": licence}

    def write(self, folder):
        shutil.rmtree(folder, ignore_errors=True)
        for name, content in self.files().items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder


class Project:
    def __init__(self, root, documents, capsys):
        self.root, self.upstream, self._capsys = root, Upstream(documents), capsys

    def codegen(self, *arguments):
        status = main(list(map(str, arguments)), self.root)
        self.out, self.err = self._capsys.readouterr()
        return status

    def upgrade(self, tag, *flags):
        return self.codegen(
            "upgrade", self.upstream.write(self.root.parent / "upstream"), "--tag", tag, *flags
        )

    def python(self, code):
        """What the code prints, with the project's own package."""
        result = run_python(
            "-B", "-c", f"import spvtables as spv\n{code}", source=self.root / "src", text=True
        )
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def snapshot(self):
        return {path: path.is_file() and path.read_bytes() for path in self.root.rglob("*")}


@pytest.fixture(scope="session")
def compile_each_template_once():
    compile_, compiled = jinja2.Environment.compile, {}

    def remembering(environment, source, *arguments):
        if (source, *arguments) not in compiled:
            compiled[source, *arguments] = compile_(environment, source, *arguments)
        return compiled[source, *arguments]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jinja2.Environment, "compile", remembering)
        yield


@pytest.fixture(scope="session")
def template(tmp_path_factory, compile_each_template_once):
    root, documents = (
        copy_project(tmp_path_factory.mktemp("template"), "src", "examples"),
        _miniature(),
    )
    folder = root / "grammar"
    folder.mkdir()
    files = {
        name.rpartition("/")[2]: content for name, content in Upstream(documents).files().items()
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    for hand_kept in (*ROOT.glob("grammar/*.toml"), *ROOT.glob("grammar/*.txt")):
        shutil.copy(hand_kept, folder)
    Pin.of("one", files).write(folder)
    write_history(folder, ())
    assert main(["generate"], root) == 0
    return root, documents


@pytest.fixture
def project(template, tmp_path, capsys):
    return Project(shutil.copytree(template[0], tmp_path / "project"), template[1], capsys)


@pytest.fixture
def grammar_folder(template, tmp_path):
    """For tests that only load the grammar."""
    return shutil.copytree(template[0] / "grammar", tmp_path / "grammar")
