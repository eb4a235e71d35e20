"""The game's logo, in each system's format for the icon of a program."""

import sys
from importlib.resources import files
from io import BytesIO
from pathlib import Path

import pygame
from PIL import Image

SUFFIX = {"win32": ".ico", "darwin": ".icns"}.get(sys.platform, ".png")
_SIZES = {
    ".ico": (256, 128, 64, 48, 32, 24, 16),
    ".icns": (1024, 512, 256, 128, 64, 32),
    ".png": (256,),
}


def write_icon(path: Path) -> None:
    """Each size is drawn from the SVG, since a small one that was scaled down would be blurred."""
    largest, *smaller = map(_logo, _SIZES[path.suffix])
    largest.save(path, append_images=smaller)


def _logo(size: int) -> Image.Image:
    source = BytesIO((files("game.assets") / "icons" / "logo.svg").read_bytes())
    drawn = pygame.image.load_sized_svg(source, (size, size))
    return Image.frombytes("RGBA", drawn.size, pygame.image.tobytes(drawn, "RGBA"))
