"""The stages whose code may use a storage class."""

from spvtables._binary.tables.known import OP
from spvtables._generated.roles import VARIABLES
from spvtables._generated.storage_classes import STAGE_LIMITS
from spvtables._validate.faults import class_name, standalone
from spvtables._validate.registry import checks_module
from spvtables._validate.validation import Validation


@checks_module
def _storage_classes_by_stage(v: Validation) -> None:
    stages = {entry.stage for entry in v.entries if entry.stage is not None}
    barred = {
        storage_class
        for storage_class, (allowed, _, only_in_vulkan) in STAGE_LIMITS.items()
        if not stages <= allowed and (v.is_vulkan or not only_in_vulkan)
    }
    # Code uses a class by naming one of its variables or pointer types.
    class_of = {words[1]: words[2] for words in v.find(OP.TypePointer) if words[2] in barred}
    if not class_of:
        return
    class_of.update({words[2]: words[3] for words in v.find(*VARIABLES) if words[3] in barred})
    for id, index in v.snapshot.uses_of(class_of):
        allowed, vuid, _ = STAGE_LIMITS[class_of[id]]
        subject = f"the storage class {class_name(class_of[id])}"
        v.only_in(allowed, subject, vuid=standalone(v, vuid), on=index)
