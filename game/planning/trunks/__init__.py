"""What the tools for trunks, mains, ports and their stations should build."""
