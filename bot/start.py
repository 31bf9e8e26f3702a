"""`python bot/start.py` is `jamaica run`, for hosting panels that can only run a Python file."""

import sys
from pathlib import Path

# The worker processes import this file again, and must not start bots of their own.
if __name__ == "__main__":
    # Python looks for modules in this file's folder, but the packages are in the one above.
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from bot.cli import main

    sys.exit(main(sys.argv[1:] or ["run"]))
