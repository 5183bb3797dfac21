"""The facts of vk.xml: what is taken from it, and how an upgrade moves it."""

import io
import shutil
import tarfile

import pytest

from codegen.errors import CodegenError
from codegen.facts.devices import jobs, unknown_names
from codegen.vulkan import source
from codegen.vulkan.conditions import alternatives
from codegen.vulkan.pin import move, read_facts
from codegen.vulkan.registry import extract
from codegen.vulkan.table import DeviceTable
from spvtables._binary.tables.spellings import current_numbers
from tests.support import ROOT

GRAMMAR = ROOT / "grammar"
TABLE = DeviceTable(GRAMMAR)
XML = b"""<registry>
<types>
  <type category="struct" name="VkPhysicalDeviceHalfFeatures" structextends="VkPhysicalDeviceFeatures2">
    <member><type>VkBool32</type><name>half</name></member>
    <member><type>VkBool32</type><name>idle</name></member></type>
  <type category="struct" name="VkPhysicalDeviceHalfFeaturesKHR" alias="VkPhysicalDeviceHalfFeatures"/>
  <type category="struct" name="VkPhysicalDeviceHalfFeaturesNV" structextends="VkPhysicalDeviceFeatures2">
    <member><type>VkBool32</type><name>half</name></member></type>
</types>
<enums name="VkShaderStageFlagBits"><enum bitpos="4" name="VK_SHADER_STAGE_FRAGMENT_BIT"/></enums>
<feature api="vulkan" name="VK_VERSION_1_2"><require>
  <type name="VkPhysicalDeviceHalfFeatures"/>
  <feature name="half" struct="VkPhysicalDeviceHalfFeatures"/></require></feature>
<feature api="vulkansc" name="VKSC_VERSION_1_0"><require>
  <feature name="half" struct="VkPhysicalDeviceHalfFeatures"/></require></feature>
<extensions>
  <extension name="VK_KHR_query" number="1" type="instance" supported="vulkan"/>
  <extension name="VK_KHR_base" number="2" type="device" supported="vulkan" depends="VK_KHR_query"/>
  <extension name="VK_KHR_half" number="461" type="device" supported="vulkan"
      depends="(VK_KHR_query+VK_KHR_base),VK_VERSION_1_1" promotedto="VK_VERSION_1_2"><require>
    <type name="VkPhysicalDeviceHalfFeaturesKHR"/>
    <enum extends="VkDescriptorType" offset="0" name="VK_DESCRIPTOR_TYPE_TENSOR_ARM"/>
  </require></extension>
</extensions>
<spirvcapabilities><spirvcapability name="Float16">
  <enable struct="VkPhysicalDeviceHalfFeaturesKHR" feature="half"/>
  <enable struct="VkPhysicalDeviceHalfFeaturesNV" feature="half"/>
  <enable version="VK_VERSION_1_4"/>
</spirvcapability></spirvcapabilities>
</registry>"""


def archive(path, top="Vulkan-Headers-two"):
    with tarfile.open(path, "w:gz") as opened:
        info = tarfile.TarInfo(f"{top}/registry/vk.xml")
        info.size = len(XML)
        opened.addfile(info, io.BytesIO(XML))
    return path


def test_conditions_bind_from_left_to_right():
    assert alternatives("A,B+(C,VK_VERSION_1_1)") == [
        *(["A", "C"], ["A", "1.1"], ["B", "C"], ["B", "1.1"])
    ]


def test_only_the_facts_that_the_tables_need_are_kept():
    facts = extract(XML, TABLE)
    assert facts["capabilities"] == {"Float16": ["half", "halfNV", "1.4"]}
    assert list(facts["members"]) == ["half", "halfNV"]
    assert facts["members"]["half"]["from"] == {
        "1.2": "VkPhysicalDeviceHalfFeatures",
        "VK_KHR_half": "VkPhysicalDeviceHalfFeaturesKHR",
    }
    assert facts["required_features"] == {"half": ["1.2"]}
    assert facts["extensions"] == {
        "VK_KHR_base": {"depends": [], "promoted_to": ""},
        "VK_KHR_half": {"depends": ["VK_KHR_base", "1.1"], "promoted_to": "1.2"},
    }
    assert facts["enums"] == {"DescriptorType.TENSOR_ARM": 1000460000, "ShaderStage.FRAGMENT": 16}


@pytest.mark.parametrize("xml", [XML[:200], b"<registry/>"])
def test_a_damaged_registry_is_refused(xml):
    with pytest.raises(CodegenError, match=r"vk\.xml"):
        extract(xml, TABLE)


def test_the_pin_matches_the_grammar_and_has_every_name_of_the_table():
    tag, facts = read_facts(GRAMMAR)
    assert f'"tag": "{tag}"' in (GRAMMAR / "pin.json").read_text()
    assert unknown_names(TABLE, facts) == set()


def test_the_table_s_words_for_spirv_are_in_the_grammar():
    kinds = ("ExecutionModel", "ExecutionMode", "StorageClass", "Capability", "Scope", "BuiltIn")
    kinds += ("Decoration", "ImageFormat", "ComponentType")
    known = {name for kind in kinds for name in current_numbers(kind)}
    known |= {name[2:] for name in current_numbers("Op")} | set(
        read_facts(GRAMMAR)[1]["spirv_extensions"]
    )
    known |= {"NVIDIA's", *TABLE.enums["DescriptorType"]}
    words = {word for line in TABLE.lines for part in line.key for word in part.split("-")}
    assert {word for word in words if word[0].isupper()} - known == set()


def test_moving_reports_what_changed_and_keeps_public_numbers(tmp_path):
    for name in ("devices.toml", "vulkan.json"):
        shutil.copy(GRAMMAR / name, tmp_path)
    assert "stays at" in move(tmp_path, "two", None)
    report = move(tmp_path, "two", XML)
    assert "- Added `halfNV`" in report and "- Removed `Int64`" in report
    assert '-> `["half", "halfNV", "1.4"]`' in report
    assert read_facts(tmp_path)[1]["enums"] == read_facts(GRAMMAR)[1]["enums"]
    assert "No fact that the tables need changed" in move(tmp_path, "two", XML)


def test_a_folder_without_the_tables_keeps_what_is_rendered(tmp_path):
    assert move(tmp_path, "two", XML) == ""
    for path, _, _, variables in jobs(None, tmp_path):
        assert variables["text"] == (ROOT / "src/spvtables" / path).read_text()


def test_the_registry_is_found_beside_the_grammar(tmp_path, monkeypatch):
    def read(grammar, given=None, url="https://example.test/SPIRV-Headers"):
        return source.read_registry(given and str(given), str(grammar), "one", url, 1)

    grammar = tmp_path / "SPIRV-Headers-one.tar.gz"
    grammar.touch()
    assert read(grammar) == read(tmp_path) == ("one", None)
    found = archive(tmp_path / "Vulkan-Headers-one.tar.gz")
    assert (read(grammar), read(grammar, found)) == (("one", XML), ("two", XML))
    (tmp_path / "share/vulkan/registry").mkdir(parents=True)
    (tmp_path / "share/vulkan/registry/vk.xml").write_bytes(XML)
    assert read(tmp_path) == ("one", XML)
    asked = []
    monkeypatch.setattr(
        source, "download", lambda *given: asked.append(given[:2]) or found.read_bytes()
    )
    assert (read("vulkan-sdk-9")[1], read("v2030.1")[1]) == (XML, None)
    assert asked == [("vulkan-sdk-9", "https://example.test/Vulkan-Headers")]
    with pytest.raises(CodegenError, match="no file, no folder"):
        read(grammar, tmp_path / "gone.tar.gz")


def test_an_upgrade_moves_it_and_renders_it(project, tmp_path):
    shutil.copy(GRAMMAR / "vulkan.json", project.root / "grammar")
    assert project.upgrade("two", "--vulkan", archive(tmp_path / "vk.tar.gz")) == 0, project.err
    assert "# Vulkan registry: vulkan-sdk-" in project.out
    code = "from spvtables._generated import vulkan; print(*vulkan.CAPABILITIES, *vulkan.KINDS)"
    assert project.python(code) == "Float16 half halfNV"
