"""Times Markov Lab beside its peers, and prints the tables of docs/performance.md.

That page says what each part needs.
"""

import argparse
import shutil
import sys

from commands import commands, scaling
from interactive import browser, window
from interfaces import interfaces
from timing import binary
from training import algorithms, q_learning

PARTS = {part.__name__: part for part in (q_learning, algorithms, commands, scaling, browser, window, interfaces)}
# The window needs a release build of the whole engine, which takes longer than all the rest.
USUAL = [name for name in PARTS if name not in ("window", "interfaces")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all but the last two)")
    chosen = parser.parse_args().parts or USUAL
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")
    if not shutil.which("time"):
        sys.exit("This needs GNU time, which Debian packages as `time`.")
    binary()
    for name in chosen:
        PARTS[name]()
        print()


if __name__ == "__main__":
    main()
