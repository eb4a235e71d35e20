"""All that the player sees and does in the window, in rooms whose imports run one way."""

import os

# Standard output belongs to the commands, and pygame greets it on import.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
