"""The network beside its target."""
