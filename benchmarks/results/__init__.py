"""Each module prints a table of docs/results.md: run it as `python -m benchmarks.results.NAME`."""
