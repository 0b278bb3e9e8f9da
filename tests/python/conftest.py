import json
import os
import subprocess

import pytest


@pytest.fixture
def command_line(tmp_path):
    """Runs the program that MARKOV_LAB_BIN names, in a folder of its own, and gives its JSON."""

    def run(*words, as_json=True):
        call = [os.environ["MARKOV_LAB_BIN"], *map(str, words), *["--json"] * as_json]
        printed = subprocess.run(call, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
        return json.loads(printed) if as_json else printed

    return run
