import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]

# A job in the background starts with Ctrl-C ignored, and the processes under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def program():
    """Runs the command line that Cargo built, which shares no binary with the package."""
    path = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug" / "deckmath"
    return lambda *words: subprocess.run(
        [path, *map(str, words)], capture_output=True, text=True, check=False
    )


@pytest.fixture(scope="session")
def program_json(program):
    return lambda *words: json.loads(program(*words, "--format", "json").stdout)
