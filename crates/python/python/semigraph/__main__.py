"""The ``semigraph`` command."""

import signal
import sys

from . import _native


def main() -> None:
    # Python's own handler would put Ctrl-C off until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    launcher = [sys.executable, "-m", "semigraph"]
    sys.exit(_native.main(launcher, ["semigraph", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
