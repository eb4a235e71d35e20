"""The starter library: our own designs for each job, at one belt, one port and one trunk."""
