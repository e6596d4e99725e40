"""A problem and a choice of network give a Result."""
