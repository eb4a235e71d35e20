"""The field in which a line of text is typed."""

import pygame
import pygame_gui

from game.render.art.lettering import plain
from game.render.target.window import Window
from game.ui.input.events import MOUSE_EVENTS
from game.ui.input.keys import Key, key_of, latin_code
from game.ui.widgets.desktop_clipboard import clipboard_text
from game.ui.widgets.theme import COLOURS, THEME, Theme
from game.ui.widgets.typeface import EveryScript

_PASTE = Key(pygame.K_v, ctrl=True)


class LineEditor:
    """pygame_gui's line editor, which brings the caret, selection and scrolling.

    What an input method is composing stands in the line as its selection, so the next draft or
    the final text replaces it.
    """

    def __init__(
        self, size: tuple[int, int], theme: Theme, rect: pygame.Rect, text: str, longest: int
    ) -> None:
        self.rect = rect
        self._draft = ""
        self._image = pygame.Surface((1, 1))
        self._clock = pygame.Clock()
        self._gui = _PixelGui(size, THEME, enable_live_theme_updates=False)
        self._line = pygame_gui.elements.UITextEntryLine(rect, self._gui)
        self._line.font = EveryScript(theme.px(16))
        self._line.rebuild()  # type: ignore[no-untyped-call]
        pygame.key.set_text_input_rect([round(pixels / theme.density) for pixels in rect])
        self._line.paste_text_enabled = False
        self._line.set_text_length_limit(longest)
        # Text given to the constructor would be looked up as a translation key.
        self._line.set_text(text)
        self._line.select_range = [0, len(text)]
        self._gui.set_focus_set(self._line)

    @property
    def text(self) -> str:
        return self._line.get_text()

    @property
    def is_composing(self) -> bool:
        """Keys are then the input method's, although macOS sends them here too."""
        return bool(self._draft)

    def handle(self, event: pygame.Event) -> None:
        if event.type in MOUSE_EVENTS:
            self._gui.pointer = event.pos
        if event.type == pygame.TEXTEDITING:
            # On Linux a long draft comes in pieces, each of which says where it starts.
            is_piece = event.start > 0 and event.length == len(event.text) > 0
            self._compose(self._draft[: event.start] + event.text if is_piece else event.text)
        elif event.type == pygame.TEXTINPUT:
            self._compose("")
            self._line.process_event(event)
        elif self.is_composing:
            pass
        elif event.type == pygame.KEYDOWN and key_of(event) == _PASTE:
            # The editor's own paste would let in line breaks and control characters.
            pasted = plain(clipboard_text().strip()[: self._line.length_limit])
            self._line.process_event(pygame.Event(pygame.TEXTINPUT, text=pasted))
        elif event.type == pygame.KEYDOWN:
            self._line.process_event(pygame.Event(event.type, key=latin_code(event), mod=event.mod))
        else:
            self._line.process_event(event)

    def draw(self, window: Window) -> None:
        self._gui.update(self._clock.tick() / 1000)
        # pygame_gui's pictures are premultiplied, and change in place.
        image = pygame.Surface(self.rect.size, 0, 32)
        image.fill(COLOURS["panel"])
        if self._line.image:
            image.blit(self._line.image, special_flags=pygame.BLEND_PREMULTIPLIED)
        if image.get_buffer().raw != self._image.get_buffer().raw:
            self._image = image
        window.blit(self._image, self.rect)

    def _compose(self, draft: str) -> None:
        line = self._line
        if not (draft or self._draft):
            return
        first, last = sorted(line.select_range)
        if first == last:
            first = last = line.edit_position
        before, after = line.text[:first], line.text[last:]
        shown = plain(draft)[: (line.length_limit or 0) - len(before + after)]
        line.set_text(before + shown + after)
        line.edit_position = first + len(shown)
        line.select_range = [first, line.edit_position]
        line.cursor_has_moved_recently = True
        self._draft = draft


class _PixelGui(pygame_gui.UIManager):
    """pygame_gui would ask the desktop where the mouse is, and be answered in points."""

    pointer = (0, 0)

    def _update_mouse_position(self) -> None:
        self.mouse_position = self.pointer
