"""A build makes many small objects that last. Searching them for garbage would take a tenth of its time."""

import atexit
import gc
from collections.abc import Callable

_OBJECTS_BETWEEN_SEARCHES = 200_000

# Python searches them all again as it exits, when the memory is about to be given back anyway.
atexit.register(gc.freeze)


def collect_rarely() -> Callable[..., None]:
    """Returns the function that undoes this."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_SEARCHES)
    return lambda *_: gc.set_threshold(*usual)
