"""Measurements beside peers in the same run. Run each as `python -m benchmarks.NAME`."""
