"""One line of players' text, with each character in the first typeface that has it."""

import io
import threading
import unicodedata
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import groupby
from pathlib import Path

import pygame
from pygame.typing import ColorLike

MISSING = "\ufffd"

_JOINERS = "\u200c\u200d"
_LATIN = "NotoSans-{}.ttf"
_FACES = (
    *(_LATIN, "NotoSansHebrew-{}.ttf", "NotoSansArabic-{}.ttf", "NotoSansGeorgian-{}.ttf"),
    *("NotoSansJP-{}.otf", "NotoSansSC-{}.otf", "NotoSansKR-{}.ttf"),
)
"""These are the typefaces that pygame_gui ships."""
_LEFTWARD = {_FACES[1]: "Hebr", _FACES[2]: "Arab"}


class Lettering:
    def __init__(self, weight: str, size: int) -> None:
        self._weight, self._size = weight, max(size, 1)
        self._fonts: dict[str, pygame.Font] = {}
        self.size = lru_cache(maxsize=512)(self._measure)

    def resize(self, size: int) -> None:
        """A font forgets its letters whenever it is given a size, even the one that it has."""
        if max(size, 1) == self._size:
            return
        self._size = max(size, 1)
        self.size.cache_clear()
        for font in self._fonts.values():
            font.point_size = self._size

    def _measure(self, text: str) -> tuple[int, int]:
        width = sum(self._font(face).size(run)[0] for face, run in _runs(text))
        return width, self._font(_LATIN).size(" ")[1]

    def render(self, text: str, colour: ColorLike) -> pygame.Surface:
        """Every typeface stands on the baseline of the first."""
        line, left = pygame.Surface(self.size(text), pygame.SRCALPHA), 0
        for face, run in _runs(text):
            font = self._font(face)
            if width := font.size(run)[0]:  # SDL refuses text of no width
                top = self._font(_LATIN).get_ascent() - font.get_ascent()
                line.blit(font.render(run, True, colour), (left, top))
                left += width
        return line

    def _font(self, face: str) -> pygame.Font:
        if face not in self._fonts:
            self._fonts[face] = font = _open(face.format(self._weight), self._size)
            if face in _LEFTWARD:
                font.set_script(_LEFTWARD[face])
                font.set_direction(pygame.DIRECTION_RTL)
        return self._fonts[face]


@lru_cache(maxsize=64)
def lettering(weight: str, size: int) -> Lettering:
    return Lettering(weight, size)


def bold_for_now(size: int) -> Lettering:
    """This thread's bold lettering, which keeps the size only until the thread's next call.

    Words in the world come in every size. A font takes 4 ms to open and draw its first letter,
    but 0.2 ms to change its size.
    """
    bold = _bold_of(threading.get_ident())
    bold.resize(size)
    return bold


@lru_cache(maxsize=8)
def _bold_of(thread: int) -> Lettering:
    return Lettering("Bold", 1)


def is_letter(character: str) -> bool:
    """The joiners that Persian and emoji need count too, though they are not drawn."""
    return character.isprintable() or character in _JOINERS


def plain(text: str) -> str:
    """The text on one line, with a visible stand-in for each control character."""
    if text.isprintable():
        return text
    return "".join(c if is_letter(c) else " " if c.isspace() else MISSING for c in text)


def _runs(text: str) -> list[tuple[str, str]]:
    """Split text into stretches of one typeface each, from left to right."""
    text = plain(text).translate(dict.fromkeys(map(ord, _JOINERS)))
    if text.isascii():
        return [(_LATIN, text)]
    text = unicodedata.normalize("NFC", text)
    letters = [(face, c) if (face := _face_with(c)) else (_LATIN, MISSING) for c in text]
    # A space between two words that read leftwards is part of their stretch.
    for place in range(1, len(letters) - 1):
        face = letters[place - 1][0]
        if text[place] == " " and face in _LEFTWARD and letters[place + 1][0] == face:
            letters[place] = face, " "
    stretches = groupby(letters, key=lambda letter: letter[0])
    return [(face, "".join(c for _, c in run)) for face, run in stretches]


@lru_cache(maxsize=8192)
def _face_with(character: str) -> str | None:
    """SDL answers for a character that a font lacks with the measures of its empty box."""
    for face in _FACES:
        measures, of_nothing = _measuring_font(face).metrics(character + "\U0010fffd")
        if measures and measures != of_nothing:
            return face
    return None


@cache
def _measuring_font(face: str) -> pygame.Font:
    """A font so large that no real glyph measures exactly what the missing glyph's box does."""
    return _open(face.format("Regular"), 1000)


def _open(name: str, size: int) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(io.BytesIO(_file(name)), size)


@cache
def _file(name: str) -> bytes:
    """The font is found without importing pygame_gui, which takes longer than a whole shot."""
    return Path(str(distribution("pygame_gui").locate_file(f"pygame_gui/data/{name}"))).read_bytes()
