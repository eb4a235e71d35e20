"""What every drawing kernel builds on: vector instructions, and a second thread."""
