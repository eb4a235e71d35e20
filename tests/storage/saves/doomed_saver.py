"""A program that autosaves in a fresh child process for each line that it reads, and harms it.

`kill N` kills the child at its Nth step with a file, and `room N` lets no file pass N bytes.
It answers each with the child's exit status.
"""

import os
import resource
import signal
import sys
from dataclasses import replace
from itertools import count
from pathlib import Path

from game.errors import InputError
from game.storage.disk import folders
from game.storage.saves.read_write import Marker, read_save
from game.storage.saves.save_file import SaveFile, digest_of

REFUSED = 2
STEPS = {"open", "write", "flush", "fsync", "replace", "unlink", "mkdir"}


def kill_at(moment):
    moments, writes = count(), count()

    def watch(_, event, function):
        is_step = event == "c_return" and function.__name__ in STEPS
        if is_step and function.__name__ == "write":
            is_step = next(writes) % 4 == 0  # most are a few bytes of a member's header
        if is_step and next(moments) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.setprofile(watch)


def autosave(path, harm, number):
    file, save = SaveFile("", path, digest_of(path)), read_save(path)
    edit = Marker("", int(save.played) + 1, 0)
    if harm == "kill":
        kill_at(number)
    else:
        resource.setrlimit(resource.RLIMIT_FSIZE, (number, number))
    try:
        file.write(replace(save, played=save.played + 1, markers=(edit,)), is_autosave=True)
    except InputError:
        return REFUSED
    return 0


if __name__ == "__main__":
    path = Path(sys.argv[1])
    folders.user_data_path = lambda *_, **__: path.parents[1]
    for line in sys.stdin:
        harm, number = line.split()
        if not os.fork():
            os._exit(autosave(path, harm, int(number)))
        print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
