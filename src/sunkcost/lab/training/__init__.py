"""Training the networks: the ensemble's, the estimate of the shots left, and the champion's."""

from importlib.util import find_spec

from sunkcost.errors import InputError


def require(extra: str, *packages: str) -> None:
    if not all(map(find_spec, packages)):
        raise InputError(f'this needs {" and ".join(packages)}: run `pip install ".[{extra}]"` in a clone')
