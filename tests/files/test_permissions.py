"""Saving over a file lets nobody new read it."""

import os
import stat
import struct

import pytest

import spvtables as spv
from spvtables._files import permissions
from tests.support import CLEAN

pytestmark = pytest.mark.skipif(not hasattr(os, "setxattr"), reason="needs Linux")

MODULE = spv.decode(CLEAN)
ACCESS, DEFAULT = "system.posix_acl_access", "system.posix_acl_default"
NOBODY = 0xFFFFFFFF


def acl(*, user=6, group=0, others=0):
    """The owner may read and write. `user` holds the rights of user 1234."""
    entries = [(1, 6, NOBODY), (2, user, 1234), (4, group, NOBODY), (16, 6, NOBODY)]
    entries.append((32, others, NOBODY))
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)


def set_acl(path, kind, value):
    try:
        os.setxattr(path, kind, value)
    except OSError:
        pytest.skip("the file system has no access control lists")


def mode_of(path):
    return stat.S_IMODE(os.stat(path).st_mode)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.spv").write_bytes(b"old")
    return tmp_path / "a.spv"


@pytest.fixture
def foreign_group(file, monkeypatch):
    """The file belongs to a group that we may not give a file to."""
    real = permissions.copy_permissions

    def copy(source, old, target):
        real(source, os.stat_result((*old[:5], old.st_gid + 1, *old[6:])), target)

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(permissions, "copy_permissions", copy)
    monkeypatch.setattr(os, "chown", refuse)


def test_an_acl_is_kept(file):
    set_acl(file, ACCESS, acl())
    spv.save(MODULE, file)
    assert (file.read_bytes(), os.getxattr(file, ACCESS)) == (CLEAN, acl())


def test_the_folders_default_acl_goes_to_new_files_only(file):
    file.chmod(0o640)
    set_acl(file.parent, DEFAULT, acl())
    spv.save(MODULE, file)
    spv.save(MODULE, file.with_name("new.spv"))
    assert (ACCESS in os.listxattr(file), mode_of(file)) == (False, 0o640)
    assert ACCESS in os.listxattr(file.with_name("new.spv"))


def test_the_copy_is_private_from_the_start(file, monkeypatch):
    modes = []
    monkeypatch.setattr(permissions, "copy_permissions", lambda *it: modes.append(mode_of(it[2])))
    spv.save(MODULE, file)
    assert modes == [0o600]


@pytest.mark.parametrize(("old", "new"), [(0o660, 0o600), (0o664, 0o644), (0o2606, 0o600)])
def test_another_group_does_not_get_the_old_groups_rights(file, foreign_group, old, new):
    file.chmod(old)
    spv.save(MODULE, file)
    assert mode_of(file) == new


def test_nor_does_it_through_an_acl(file, foreign_group):
    set_acl(file, ACCESS, acl(group=6, others=4))
    spv.save(MODULE, file)
    assert os.getxattr(file, ACCESS) == acl(group=0, others=0)


def test_a_file_whose_acl_cannot_be_kept_is_left_alone(file, monkeypatch):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    set_acl(file, ACCESS, acl())
    monkeypatch.setattr(os, "setxattr", refuse)
    with pytest.raises(OSError, match=r"a\.spv"):
        spv.save(MODULE, file)
    assert [each.read_bytes() for each in file.parent.iterdir()] == [b"old"]
