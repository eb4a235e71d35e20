"""The theme, and the parts that panels and dialogs are made of."""
