"""The text that other programs can copy and paste."""

import pygame

from game.errors import InputError


def put_on_clipboard(text: str) -> None:
    try:
        pygame.scrap.put_text(text)
    except pygame.error as error:
        raise InputError(f"the clipboard did not take it ({error})") from None


def clipboard_text() -> str:
    """The text is empty if the clipboard holds anything else."""
    try:
        return pygame.scrap.get_text()
    except (pygame.error, UnicodeError):
        return ""
