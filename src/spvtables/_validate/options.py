"""The environment that a module is validated for, and the options that loosen or limit rules."""

from dataclasses import dataclass, replace
from functools import cache

from spvtables._assembler.targets import target_version
from spvtables._generated.release import VERSION

_RELAXED_LAYOUT_FROM = (1, 1)


@dataclass(frozen=True)
class Environment:
    """`release` is that of the API, as (1, 3) for vulkan1.3. `version` is its newest SPIR-V."""

    name: str
    version: tuple[int, int]
    release: tuple[int, int]
    is_vulkan: bool
    is_opencl: bool
    is_opengl: bool
    is_embedded: bool


@cache
def environment(name: str | None) -> Environment:
    """Raises `UnknownNameError`. None is the newest SPIR-V, with no rules of an API."""
    name = "spv{}.{}".format(*VERSION) if name is None else name
    version = target_version(name)
    api, _, minor = name.partition(".")
    return Environment(
        name,
        version,
        release=(int(api[-1]), int(minor[0])),
        is_vulkan=api.startswith("vulkan"),
        is_opencl=api.startswith("opencl"),
        is_opengl=api.startswith("opengl"),
        is_embedded=name.endswith("embedded"),
    )


@dataclass(frozen=True, kw_only=True)
class Options:
    """The flags of `spirv-val`. The default limits are the specification's universal ones."""

    relax_logical_pointer: bool = False
    relax_block_layout: bool = False
    uniform_buffer_standard_layout: bool = False
    scalar_block_layout: bool = False
    workgroup_scalar_block_layout: bool = False
    skip_block_layout: bool = False
    relax_struct_store: bool = False
    allow_localsizeid: bool = False
    allow_offset_texture_operand: bool = False
    allow_vulkan_32_bit_bitwise: bool = False
    before_hlsl_legalization: bool = False
    max_struct_members: int = 16383
    max_struct_depth: int = 255
    max_local_variables: int = 524287
    max_global_variables: int = 65535
    max_switch_branches: int = 16383
    max_function_args: int = 255
    max_control_flow_nesting_depth: int = 1023
    max_access_chain_indexes: int = 255
    max_id_bound: int = 0x3FFFFF


@cache
def with_implied(options: Options, env: Environment) -> Options:
    return replace(
        options,
        relax_logical_pointer=options.relax_logical_pointer or options.before_hlsl_legalization,
        relax_block_layout=options.relax_block_layout
        or (env.is_vulkan and env.release >= _RELAXED_LAYOUT_FROM),
    )
