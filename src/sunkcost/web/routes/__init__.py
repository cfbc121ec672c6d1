"""The JSON API as plain functions from a body to an answer. They need no server and no threads."""

COMPILING: list[str] = []
"""The parts of the engine that this process is waiting for. Whoever compiles them keeps the list."""
