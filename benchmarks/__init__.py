"""Measurements. Run each as `python -m benchmarks.NAME`; those that need data take its path."""
