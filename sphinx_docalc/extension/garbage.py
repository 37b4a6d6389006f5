"""A build makes many small objects that last. Searching them for garbage would take a tenth of its time."""

import atexit
import gc
from collections.abc import Callable

_OBJECTS_BETWEEN_SEARCHES = 1_000_000

# Python searches them all again as it exits, when the memory is about to be given back anyway.
atexit.register(gc.freeze)


def collect_rarely() -> Callable[..., None]:
    """Returns the function that undoes this."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_SEARCHES)

    def restore(*_: object) -> None:
        # These two move all to the oldest generation, or the very next allocation would start a search.
        gc.freeze()
        gc.unfreeze()
        gc.set_threshold(*usual)

    return restore
