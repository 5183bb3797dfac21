"""Gives a new file the permissions of the one that it replaces.

Where they cannot all be kept, somebody loses access. Nobody gains it.
"""

import errno
import os
import stat
import sys
from struct import iter_unpack, pack

# Linux keeps an access control list in this attribute: a version, then (tag, rights, id) entries.
_ACL = "system.posix_acl_access"
_ACL_ENTRY = "<HHI"
_ACL_OWNING_GROUP, _ACL_OTHERS = 0x04, 0x20
_NO_SUCH_ATTRIBUTE = ("ENODATA", "ENOTSUP", "EOPNOTSUPP", "ENOSYS")
_DACL_SECURITY_INFORMATION = 4


def copy_permissions(source: str, old: os.stat_result, target: str) -> None:
    """`old` is the status of `source`. `target` is ours, and so far open to nobody else."""
    if sys.platform == "win32":
        _copy_windows_acl(source, target)
        return
    new = _copy_owner(old, target)
    mode, acl = stat.S_IMODE(old.st_mode), _read_acl(source)
    if new.st_uid != old.st_uid:
        mode &= ~stat.S_ISUID
    if new.st_gid != old.st_gid:
        # Other people now count as the group, and the old group counts as others.
        mode &= ~stat.S_ISGID
        if acl:
            acl, mode = _for_named_entries_only(acl), mode & ~stat.S_IRWXO
        else:
            shared = mode >> 3 & mode & stat.S_IRWXO
            mode = mode & ~(stat.S_IRWXG | stat.S_IRWXO) | shared << 3 | shared
    if acl:
        os.setxattr(target, _ACL, acl)
    elif _read_acl(target):  # It came from the folder's default.
        os.removexattr(target, _ACL)
    os.chmod(target, mode)


def _copy_owner(old: os.stat_result, target: str) -> os.stat_result:
    # Only root may give a file away, but a member of a group may still give it to that group.
    for owner in (old.st_uid, -1):
        try:
            os.chown(target, owner, old.st_gid)
            break
        except OSError:
            pass
    return os.stat(target)


def _read_acl(path: str) -> bytes | None:
    if not hasattr(os, "getxattr"):
        return None
    try:
        return os.getxattr(path, _ACL)
    except OSError as error:
        if errno.errorcode.get(error.errno or 0) in _NO_SUCH_ATTRIBUTE:
            return None
        raise


def _for_named_entries_only(acl: bytes) -> bytes:
    return acl[:4] + b"".join(
        pack(_ACL_ENTRY, tag, 0 if tag in (_ACL_OWNING_GROUP, _ACL_OTHERS) else rights, id)
        for tag, rights, id in iter_unpack(_ACL_ENTRY, acl[4:])
    )


def _copy_windows_acl(source: str, target: str) -> None:
    if sys.platform == "win32":
        import ctypes  # Slow to import, and needed nowhere else.

        security, size = ctypes.windll.advapi32, ctypes.c_ulong()
        what = _DACL_SECURITY_INFORMATION
        security.GetFileSecurityW(source, what, None, 0, ctypes.pointer(size))
        if not size.value:  # The file system has no such lists.
            return
        acl = ctypes.create_string_buffer(size.value)
        if not (
            security.GetFileSecurityW(source, what, acl, size, ctypes.pointer(size))
            and security.SetFileSecurityW(target, what, acl)
        ):
            raise PermissionError(errno.EACCES, "its access control list cannot be kept")
