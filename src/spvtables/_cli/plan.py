"""Decides where in the output folder each input's result goes."""

import os
import stat
from itertools import takewhile

from spvtables._cli.folders import Identities, Input


def outputs_of(inputs: list[Input], out_dir: str, suffixes: tuple[str, str]) -> list[str]:
    """A path for each input. `suffixes` are those of the inputs and of the outputs."""

    def output_for(name: str) -> str:
        if not name.lower().endswith(suffixes[0]):
            name += suffixes[1]
        elif suffixes[0] != suffixes[1]:
            name = name[: -len(suffixes[0])] + suffixes[1]
        return os.path.join(out_dir, name)

    outputs = [output_for(each.name) for each in inputs]
    paths = [os.path.abspath(each.path) for each in inputs]
    # The folders above can tell two inputs apart only if they were found in different ones.
    tops = [path.removesuffix(each.name) for path, each in zip(paths, inputs, strict=True)]
    folded = [output.casefold() for output in outputs]
    if len(set(folded)) == len(set(zip(folded, tops, strict=True))):
        return outputs
    home, identity = Identities().of(out_dir), Identities().of
    return [
        output if identity(top) == home else output_for(os.path.join(*parts))
        for output, top, parts in zip(outputs, tops, distinguishing_parts(paths), strict=True)
    ]


def distinguishing_parts(paths: list[str]) -> list[list[str]]:
    """Each absolute path without the folders that all share. A drive counts as a folder."""
    split = [
        [_as_folder_name(drive), *rest.split(os.path.sep)[1:]]
        for drive, rest in map(os.path.splitdrive, paths)
    ]
    levels = zip(*(parts[:-1] for parts in split), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return [parts[shared:] for parts in split]


def _as_folder_name(drive: str) -> str:
    r"""`c:` becomes `C`, and `\\host\share` becomes `HOST_SHARE`."""
    return "".join(each if each.isalnum() else "_" for each in drive.upper()).strip("_")


class Job:
    """An input and its output. `names` counts the symbolic links that lead to the same pair."""

    __slots__ = ("input", "is_in_place", "names", "output")

    def __init__(self, input: Input, output: str) -> None:
        self.input = input
        self.output = output
        self.names = 1
        self.is_in_place = False


def jobs_for(inputs: list[Input], out_dir: str, suffixes: tuple[str, str]) -> list[Job]:
    """The jobs in the order of the inputs. One that would destroy a file gets an error."""
    readable = [each for each in inputs if each.error is None]
    outputs = dict(zip(readable, outputs_of(readable, out_dir, suffixes), strict=True))
    identity = Identities().of
    sources = {each: identity(each.path) for each in readable}
    # For each file that is read or written, the input that it belongs to.
    owners = {source: each for each, source in reversed(sources.items())}
    writers: dict[object, Job] = {}
    jobs = []
    for each in inputs:
        job = Job(each, outputs.get(each, ""))
        if each.error is None:
            target = identity(job.output)
            owner = owners.setdefault(target, each)
            job.is_in_place = target == sources[each]
            if _is_pipe(job.output):
                each.error = OSError(None, "it is a pipe, and was skipped", job.output)
            elif sources[owner] != sources[each]:
                each.error = OSError(
                    f"its output {job.output!r} would overwrite {owner.path!r} or that one's output"
                )
            elif writers.setdefault(target, job) is not job:
                writers[target].names += 1  # An edit in place must not be made twice.
                continue
        jobs.append(job)
    return jobs


def _is_pipe(path: str) -> bool:
    """Opening one would wait until somebody reads it."""
    try:
        return stat.S_ISFIFO(os.stat(path).st_mode)
    except OSError:
        return False
