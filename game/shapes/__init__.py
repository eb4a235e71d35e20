"""Shape values, their codes, and the operations that machines apply to them."""
