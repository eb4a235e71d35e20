import sys

from game.render.camera import Camera
from game.render.warmup import STEPS


def test_it_compiles_each_drawing_kernel_for_the_one_signature_in_use(workshop, running, shoot):
    for _, step in STEPS:
        step()
    kernels = [
        value
        for name, module in list(sys.modules.items())
        if name.startswith("game.render.")
        for value in vars(module).values()
        if type(value).__name__ == "CPUDispatcher"
    ]
    assert len(kernels) >= 7
    assert all(kernel.signatures for kernel in kernels)
    for zoom in (40, 10, 1):
        shoot(running(workshop), Camera((64, 64), zoom=zoom, floor=2))
    assert [len(kernel.signatures) for kernel in kernels] == [1] * len(kernels)
