"""Making sure that Ctrl-C is not lost."""

import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_RETRY_SECONDS = 0.02
_RETRIES = 100  # after which an import that takes long is interrupted after all


@contextmanager
def reliable_ctrl_c() -> Iterator[None]:
    """Ctrl-C waits for an import to end: a library that tries an optional one swallows any exception."""
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield
        return
    retries: list[threading.Timer] = []
    raised = False

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal raised
        if len(retries) >= _RETRIES or not _is_importing(frame):
            raised = True
            raise KeyboardInterrupt
        retries.append(threading.Timer(_RETRY_SECONDS, _press_again))
        retries[-1].start()

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Exception:
        if not (raised or retries):  # else a library has wrapped it in an error of its own
            raise
        raise KeyboardInterrupt from None
    finally:
        for retry in retries:
            retry.cancel()
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if retries and not raised:
        raise KeyboardInterrupt


def _is_importing(frame: FrameType | None) -> bool:
    callers = (caller.f_code.co_name for caller, _ in traceback.walk_stack(frame))
    return any(name in ("_find_and_load", "_lock_unlock_module") for name in callers)


def _press_again() -> None:
    if hasattr(signal, "pthread_kill"):  # which also wakes a thread that waits
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    else:
        signal.raise_signal(signal.SIGINT)
