"""The window: screens, build tools, panels and input."""

import os

# Standard output belongs to the commands, and pygame greets it on import.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
