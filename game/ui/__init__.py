"""The window: screens, build tools, panels and input."""
