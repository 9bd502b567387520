"""A line on the terminal that says what a long run is doing. A pipe or a log gets none of it."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# A shorter run would only flicker.
_DELAY_SECONDS, _BEAT_SECONDS = 2, 0.5

_bars: list[Any] = []


@contextmanager
def shown(total: int = 1, noun: str = "") -> Iterator[None]:
    """While it is open, `doing` and `advance` have an effect."""
    if not sys.stderr.isatty():
        yield
        return
    from tqdm import tqdm

    # No estimate of the time left: a few parts take most of it.
    layout = f"{{bar:20}} {{n}}/{{total}} {noun}, " * (total > 1) + "{elapsed}, {desc}"
    bar = tqdm(total=total, bar_format=layout, leave=False, delay=_DELAY_SECONDS, miniters=0)
    done = threading.Event()

    def beat() -> None:
        while not done.wait(_BEAT_SECONDS):
            bar.update(0)

    clock = threading.Thread(target=beat, daemon=True)
    _bars.append(bar)
    clock.start()
    try:
        yield
    finally:
        done.set()
        clock.join()
        _bars.pop().close()


def doing(what: str) -> None:
    for bar in _bars[-1:]:
        bar.set_description_str("".join(filter(str.isprintable, what)), refresh=False)


def advance() -> None:
    for bar in _bars[-1:]:
        bar.update()


def announce(message: str) -> None:
    """For what the user should know of, on a terminal or not."""
    for bar in _bars[-1:]:
        bar.clear()
    print(f"pyport: {message}", file=sys.stderr)
