"""The simulation: lanes, nodes, their update order, clusters and threads."""
