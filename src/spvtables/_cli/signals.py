"""Lets a command clean up when it is told to stop."""

from __future__ import annotations

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    import signal
    from collections.abc import Callable
else:
    # `signal` only wraps it in enums, whose import takes 5 ms.
    import _signal as signal


_STOP_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]
# A shell adds this to the number of the signal that ended a command.
_SIGNALLED = 128


class _Stopped(KeyboardInterrupt):
    """Unwinds the command, so that its workers are ended and its temporary file is removed."""


def run_until_stopped(run: Callable[[], int]) -> int:
    """The exit status of `run`. Ctrl-C gives 130; another signal ends the process as usual."""
    received: list[int] = []

    def stop(number: int, _frame: object) -> None:
        # A second Ctrl-C must not cut the cleaning up short.
        if not received:
            received.append(number)
            raise _Stopped

    before = {}
    try:
        for number in _STOP_SIGNALS:
            if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                try:
                    before[number] = signal.signal(number, stop)
                except ValueError:  # Only the main thread has signals.
                    break
        return run()
    except KeyboardInterrupt:
        if received and received[0] != signal.SIGINT:
            signal.signal(received[0], signal.SIG_DFL)
            signal.raise_signal(received[0])
        return _SIGNALLED + signal.SIGINT
    finally:
        for number, handler in before.items():
            signal.signal(number, signal.SIG_IGN if received else handler)


def leave_stopping_to_the_parent() -> None:
    """For a worker: a terminal signals the whole group, and the parent then ends its workers."""
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)


def hold(held: bool) -> None:
    """Holds the signals back, or lets them through. A process that starts meanwhile inherits it."""
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK if held else signal.SIG_UNBLOCK, _STOP_SIGNALS)
