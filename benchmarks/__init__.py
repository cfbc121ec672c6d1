"""Timings are in `speed`, and the scripts behind the tables of docs/results.md in `results`."""
