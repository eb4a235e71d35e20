"""What every drawing kernel builds on: vector instructions, and more threads."""
