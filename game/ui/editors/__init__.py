"""The dialogs that set a building's shape, colour or signal."""
