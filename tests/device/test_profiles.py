import json
import pickle

import pytest

import spvtables as spv
from tests.support.device_cases import LAVAPIPE, module_of, write_profile


def features(structure="VkPhysicalDeviceFeatures", **members):
    return {"features": {structure: members}}


def limits(**members):
    return {"properties": {"VkPhysicalDeviceProperties": {"limits": members}}}


def write(path, blocks, **profiles):
    stated = {name: {"api-version": "1.1.0", **each} for name, each in profiles.items()}
    path.write_text(json.dumps({"capabilities": blocks, "profiles": stated}))
    return path


def test_what_vulkaninfo_writes():
    device = pickle.loads(pickle.dumps(spv.Device.load(LAVAPIPE)))
    assert str(device) == "llvmpipe (LLVM 23.1.1, 256 bits) (Vulkan 1.4)"
    assert device.profile.startswith("VP_VULKANINFO_llvmpipe")
    assert {"shaderFloat64", "meshShader"} <= device.features
    assert not device.has("storageInputOutput16") and not device.has("meshShaderNV")
    assert "VK_KHR_ray_query" in device.extensions
    assert device.limits["maxComputeWorkGroupSize"] == (1024, 1024, 1024)
    assert device.limits["minTexelOffset"] == -32


def test_vulkaninfo_on_macos_writes_two_blocks_for_one_device(tmp_path):
    own = features(shaderInt16=False)
    own["properties"] = {"VkPhysicalDeviceProperties": {"deviceName": "Apple M1"}}
    blocks = {"device": own, "macos-specific": {"extensions": {"VK_KHR_portability_subset": 1}}}
    profile = {"api-version": "1.4.0", "capabilities": list(blocks)}
    device = spv.Device.load(write(tmp_path / "a.json", blocks, report=profile))
    assert device.name == "Apple M1"
    assert device.has("VK_KHR_portability_subset") and not device.has("shaderInt16")


def test_a_mask_beside_its_own_stages_adds_none(tmp_path):
    stages = ["VK_SHADER_STAGE_FRAGMENT_BIT", "VK_SHADER_STAGE_COMPUTE_BIT"]
    listed = [*stages, "VK_SHADER_STAGE_ALL_GRAPHICS", "VK_SHADER_STAGE_ALL"]
    stated = {"VkPhysicalDeviceVulkan11Properties": {"subgroupSupportedStages": listed}}
    device = spv.Device.load(write_profile(tmp_path / "a.json", "1.2", properties=stated))
    assert device.limits["subgroupSupportedStages"] == set(stages)


@pytest.mark.parametrize("name", ["samplerAnisotropy", "shaderFlaot64"])
def test_a_feature_that_was_not_read_is_not_said_to_be_missing(name):
    with pytest.raises(spv.UnknownNameError, match=name):
        spv.Device.load(LAVAPIPE).has(name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(tmp_path, encoding):
    path = tmp_path / "gpu.json"
    path.write_text(LAVAPIPE.read_text(), encoding=encoding, newline="\r\n")
    assert spv.Device.load(path).limits == spv.Device.load(LAVAPIPE).limits


@pytest.mark.parametrize(
    "structure", ["Vulkan12Features", "ShaderFloat16Int8Features", "Float16Int8FeaturesKHR"]
)
def test_a_feature_counts_under_each_of_its_structures(tmp_path, structure):
    block = features(f"VkPhysicalDevice{structure}", shaderFloat16=True)
    assert spv.Device.load(write_profile(tmp_path / "a.json", **block)).has("shaderFloat16")


def test_members_that_are_nested_renamed_or_only_alike_in_name(tmp_path):
    subgroups = {"supportedStages": ["VK_SHADER_STAGE_ALL_GRAPHICS", "VK_SHADER_STAGE_MESH_BIT_NV"]}
    path = write_profile(
        tmp_path / "a.json",
        features={
            "VkPhysicalDeviceFeatures2": {"features": {"shaderInt64": True}},
            "VkPhysicalDeviceMeshShaderFeaturesNV": {"meshShader": True},
        },
        properties={"VkPhysicalDeviceSubgroupProperties": subgroups},
    )
    device = spv.Device.load(path)
    assert device.features == {"shaderInt64", "meshShaderNV"}
    assert device.has("VkPhysicalDeviceMeshShaderFeaturesNV::meshShader")
    stages = {each[16:] for each in device.limits["subgroupSupportedStages"]}
    assert {"VERTEX_BIT", "MESH_BIT_EXT"} <= stages and "COMPUTE_BIT" not in stages


@pytest.mark.parametrize(
    ("version", "block", "name", "value"),
    [
        ("1.0", {}, "multiview", False),
        ("1.1", {}, "multiview", True),
        ("1.3", {}, "maxPushConstantsSize", 128),
        ("1.4", {}, "maxPushConstantsSize", 256),
        ("1.4", {}, "minTexelGatherOffset", -8),
        ("1.0", features(geometryShader=True), "maxGeometryOutputVertices", 256),
        ("1.0", {}, "maxDescriptorSetSamplers", 48),
        ("1.0", features(tessellationShader=True), "maxDescriptorSetSamplers", 80),
        ("1.0", features(tessellationShader=1, geometryShader=1), "maxDescriptorSetSamplers", 96),
        ("1.0", limits(maxPushConstantsSize=256.0), "maxPushConstantsSize", 256),
        ("1.2", {"extensions": {"VK_EXT_mesh_shader": 1}}, "maxMeshOutputVertices", 256),
        ("1.4", features(shaderInt16=False), "shaderInt16", False),
        ("1.4", limits(maxPushConstantsSize=64), "maxPushConstantsSize", 64),
    ],
)
def test_guarantees_fill_in_what_is_not_stated(tmp_path, version, block, name, value):
    device = spv.Device.load(write_profile(tmp_path / "a.json", version, **block))
    assert (device.limits[name] if name in device.limits else device.has(name)) == value


def test_a_block_that_contradicts_itself_counts_by_its_weaker_word(tmp_path):
    stated = {
        "VkPhysicalDeviceVulkan12Features": {"shaderInt8": False},
        "VkPhysicalDeviceShaderFloat16Int8Features": {"shaderInt8": True},
    }
    assert not spv.Device.load(write_profile(tmp_path / "a.json", features=stated)).has(
        "shaderInt8"
    )


def test_required_profiles_are_found_beside_the_file_and_the_best_value_counts(tmp_path):
    old = features(shaderInt64=True) | limits(maxPushConstantsSize=128, minTexelOffset=-16)
    write(tmp_path / "old.json", {"a": old}, old={"capabilities": ["a"], "profiles": ["new"]})
    new = features(shaderInt64=False) | limits(minTexelOffset=-8)
    profile = {"api-version": "1.4.1", "capabilities": ["a"], "profiles": ["old"]}
    path = write(tmp_path / "new.json", {"a": new}, new=profile)
    (tmp_path / "other.json").write_text("[")
    device = spv.Device.load(path)
    assert (device.version, device.has("shaderInt64")) == ((1, 4), True)
    assert (device.limits["maxPushConstantsSize"], device.limits["minTexelOffset"]) == (256, -16)

    write(tmp_path / "older.json", {"a": {}}, old={"capabilities": ["a"]})
    with pytest.raises(spv.ProfileError, match=r"old\.json and .*older\.json differ"):
        spv.Device.load(path)
    for name in ("old.json", "older.json"):
        (tmp_path / name).unlink()
    with pytest.raises(spv.ProfileError, match="requires the profile 'old'; put the file"):
        spv.Device.load(path)


def test_a_need_is_met_only_if_each_alternative_meets_it_in_its_own_way(tmp_path):
    blocks = {
        "one": features(
            shaderFloat64=True, shaderInt64=True, shaderStorageImageWriteWithoutFormat=True
        ),
        "other": features(shaderFloat64=True) | {"extensions": {"VK_KHR_format_feature_flags2": 1}},
    }
    path = write(tmp_path / "a.json", blocks, either={"capabilities": [["one", "other"]]})
    device = spv.Device.load(path)
    assert device.has("shaderFloat64") and not device.has("shaderInt64")
    titles = ("shaderFloat64", "shaderStorageImageWriteWithoutFormat", "shaderInt64")
    assert [spv.validate(module_of(t), device=device).ok for t in titles] == [True, True, False]


def test_several_profiles_need_a_choice(tmp_path):
    path = write(tmp_path / "a.json", {}, small={"capabilities": []}, large={"capabilities": []})
    assert spv.Device.load(path, "large").name == "large"
    with pytest.raises(spv.ProfileError, match=r"holds 2 profiles.*: small, large"):
        spv.Device.load(path)
    with pytest.raises(spv.UnknownNameError, match="did you mean large"):
        spv.Device.load(path, profile="larg")


def one(block, **profile):
    stated = {"api-version": "1.1.0", "capabilities": ["a"], **profile}
    return json.dumps({"capabilities": {"a": block}, "profiles": {"p": stated}})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("==========\nVULKANINFO", "it is not JSON"),
        pytest.param("[" * 100_000, "it is not JSON", id="deep"),
        ('{"VkPhysicalDeviceFeatures": {}}', 'no Vulkan profile: it has no "profiles"'),
        ('{"profiles": {}, "capabilities": {}}', "holds no profile"),
        (one({}, capabilities=["b"]), "names the capabilities 'b', which are missing"),
        (one({}, capabilities="a"), "capabilities must be a list"),
        (one({}, **{"api-version": None}), "needs an api-version"),
        (
            one({"properties": {"VkPhysicalDeviceProperties": {"maxPushConstantsSize": 256}}}),
            'maxPushConstantsSize must stand inside its "limits"',
        ),
        (one({"features": []}), "features must be an object"),
        (one(features(shaderInt64="no")), "shaderInt64 must be true or false"),
        (one(limits(maxPushConstantsSize="\x1b")), r"must be a whole number, not '\\x1b'"),
        (one(limits(maxComputeWorkGroupSize=[1, 2])), "must be three whole numbers"),
    ],
)
def test_a_file_that_is_no_profile_gets_its_cause(tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(spv.ProfileError, match=rf"a\.json: .*{cause}"):
        spv.Device.load(tmp_path / "a.json")


def test_a_limit_is_no_feature():
    with pytest.raises(spv.UnknownNameError, match="`limits` has its value"):
        spv.Device.load(LAVAPIPE).has("maxPushConstantsSize")
