"""Lets Ctrl-C end a call that spends a long time on one level."""

import _thread
import threading
from collections.abc import Callable
from typing import TypeVar

from . import _core

Value = TypeVar("Value")


def run_on(pieces: list[_core.Piece], call: Callable[[Callable[[], None] | None], Value]) -> Value:
    """`call(None)`, or interruptibly if one of the levels may take long."""
    return interruptibly(call) if _core.may_have_a_large_level(pieces) else call(None)


def interruptibly(call: Callable[[Callable[[], None]], Value]) -> Value:
    """Waits for `call(poll)`, which releases the GIL, while it runs on a thread of its own.

    If the wait is interrupted, `poll` raises from then on, so that the call ends after the level it is on.
    """
    if threading.current_thread() is not threading.main_thread():  # Only that thread gets signals.
        return call(lambda: None)
    values: list[Value] = []
    errors: list[BaseException] = []
    abandoned = False
    running = threading.Lock()

    def poll() -> None:
        if abandoned:
            raise KeyboardInterrupt

    def work() -> None:
        try:
            values.append(call(poll))
        except BaseException as error:
            errors.append(error)
        finally:
            running.release()

    running.acquire()
    try:
        _thread.start_new_thread(work, ())  # It starts sooner than a Thread, and does not delay an exit.
        while not running.acquire(timeout=0.05):  # A signal that reaches another thread ends no wait.
            pass
    finally:
        abandoned = True
    if errors:
        raise errors.pop()
    return values[0]
