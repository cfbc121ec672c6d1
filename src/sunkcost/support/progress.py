"""How a long piece of work tells its caller how far it has got."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with the work done so far, and the total."""
