import subprocess
import sys

LIST_KERNELS = """
import os, sys
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
import game.catalog.pack as pack

if sys.argv[1] == "changed":
    listed = pack._files_in
    more = b'[extra]\\ntitle = "Extra"\\nrate = 7\\n'

    def edited(folder, prefix):
        for path, data in listed(folder, prefix):
            if path == "buildings/belts.toml":
                yield "art/extra.svg", b""
                data = more + data
            yield path, data.replace(b"rate = 60", b"rate = 40")

    pack._files_in = edited

from game.catalog.kinds import KINDS, NUMBER, use_packs
from tests.packs import works

use_packs([works()] * (sys.argv[1] == "changed"))
import game.ui.warmup
from game.kernels.fingerprint import fingerprint
from game.kernels.declared import KERNELS

print(KINDS[NUMBER["rotator-cw"]].period, NUMBER["vortex"])
for kernel in KERNELS:
    print(kernel.function.__module__, kernel.__name__, fingerprint(kernel.function))
"""


def test_neither_an_entry_nor_a_pack_changes_any_kernel(request):
    """A kernel's fingerprint names its cached code, and covers every global that it freezes."""
    plain, changed = (
        subprocess.run(
            [sys.executable, "-c", LIST_KERNELS, content],
            capture_output=True,
            check=True,
            text=True,
            cwd=request.config.rootpath,
        ).stdout.splitlines()
        for content in ("plain", "changed")
    )
    assert all(a != b for a, b in zip(plain[0].split(), changed[0].split(), strict=True))
    assert len(plain) > 50
    assert set(plain[1:]) - set(changed[1:]) == set()
