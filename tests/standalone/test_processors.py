import sys

import numpy as np
import pytest

from standalone.processors import usable_processors

X86, ARM = {"baseline": ["X86_V2"]}, {"baseline": ["NEON", "ASIMD"]}


@pytest.mark.parametrize(
    ("system", "extensions", "usable"),
    [
        ("linux", X86 | {"found": ["X86_V3", "X86_V4"]}, ["x86-64-v3", "x86-64-v2"]),
        ("win32", X86 | {"not found": ["X86_V3"]}, ["x86-64-v2"]),
        ("darwin", ARM, ["apple-m1"]),
        ("linux", ARM, ["generic"]),
    ],
)
def test_a_machine_gets_only_code_that_it_can_run(monkeypatch, system, extensions, usable):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(np, "show_config", lambda _: {"SIMD Extensions": extensions})
        assert usable_processors() == usable
