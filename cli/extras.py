"""A plain message for a command whose optional libraries are not installed."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    from engine.settings import SetupError

    try:
        yield
    except ModuleNotFoundError as error:
        raise SetupError(f"That needs {error.name}. Run it as: SIXTEEN_EXTRAS={extra} ./run ...") from error
