"""The `deckmath` command."""

import signal
import sys

from . import _native


def main() -> int:
    # The program watches for Ctrl-C itself, and Python would raise it a second time.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command_line(["deckmath", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
