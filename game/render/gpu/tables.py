"""Arrays as shaders see them. OpenGL 3.3 has no storage buffers, so each is a texture of words."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

ROW_BITS = 12
ROW = 1 << ROW_BITS
"""A table's words lie in rows of this length."""
_PADDING = memoryview(bytes(4 * ROW))
_NO_ERROR, _ERROR_FLAGS = "GL_NO_ERROR", 8


class Table:
    def __init__(self, context: moderngl.Context) -> None:
        self.uploaded = 0
        """Counts the bytes that have been written."""
        self._context = context
        self._held: dict[int, object] = {}
        """The arrays that `hold` was last given, by their starts."""
        self.texture = self._texture(1)

    @property
    def capacity(self) -> int:
        return ROW * self.texture.height

    def use(self, unit: int) -> None:
        self.texture.use(unit)

    def reserve(self, words: int) -> bool:
        """Returns whether the table had to grow, which loses all that it held."""
        if grows := words > self.capacity:
            self.texture = self._texture(1 << ((words - 1) >> ROW_BITS).bit_length())
        return grows

    def write(self, start: int, array: NDArray[Any]) -> None:
        """Put an array's bytes at a word. They may begin and end in the middle of a row."""
        data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
        self.uploaded += len(data)
        while len(data):
            if len(data) < 4:
                data = np.pad(data, (0, 4 - len(data)))
            (row, column), words = divmod(start, ROW), len(data) // 4
            width = min(words, ROW - column)
            rows = words // ROW if width == ROW else 1
            self.texture.write(data[: 4 * width * rows].data, (column, row, width, rows))
            start, data = start + width * rows, data[4 * width * rows :]

    def fill(self, *arrays: NDArray[Any]) -> list[int]:
        """Replace the contents by contiguous arrays of whole words, and give the start of each."""
        *starts, words = accumulate([array.nbytes >> 2 for array in arrays], initial=0)
        self.reserve(words)
        # Whole rows go in one call.
        data = b"".join([*arrays, _PADDING[: -words % ROW * 4]])  # type: ignore[list-item]
        self.texture.write(data, (0, 0, ROW, len(data) // (4 * ROW)))
        self.uploaded += len(data)
        return starts

    def hold(self, *arrays: NDArray[Any]) -> list[int]:
        """Like `fill`, for arrays that never change. One that keeps its place is not sent again."""
        *starts, words = accumulate([-(-array.nbytes // 4) for array in arrays], initial=0)
        held = {} if self.reserve(words) else self._held
        for start, array in zip(starts, arrays, strict=True):
            if array.size and held.get(start) is not array:
                self.write(start, array)
        self._held = dict(zip(starts, arrays, strict=True))
        return starts

    def _texture(self, rows: int) -> moderngl.Texture:
        return new_texture(self._context, (ROW, rows), 1, "i4")


def new_texture(
    context: moderngl.Context, size: tuple[int, int], components: int, kind: str
) -> moderngl.Texture:
    with allocating(context, size):
        texture = context.texture(size, components, dtype=kind)
    texture.filter = moderngl.NEAREST, moderngl.NEAREST
    return texture


def clear_flags(context: moderngl.Context) -> None:
    """Two flags are errors, since nothing drawn after them can be trusted. The others mean nothing:
    moderngl asks things that some drivers refuse."""
    for _ in range(_ERROR_FLAGS):
        if (flag := context.error) == _NO_ERROR:
            return
        if flag in ("GL_OUT_OF_MEMORY", "GL_CONTEXT_LOST"):
            raise moderngl.Error(flag)


@contextmanager
def allocating(context: moderngl.Context, size: tuple[int, int]) -> Iterator[None]:
    """A driver that cannot make a texture only sets a flag, which this turns into an error."""
    clear_flags(context)
    yield
    if (error := context.error) != _NO_ERROR:
        raise moderngl.Error(f"{error} for a texture of {size[0]}×{size[1]}")
