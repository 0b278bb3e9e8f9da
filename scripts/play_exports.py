"""Play exported tables in real Gymnasium with the lines in docs/formats.md, and compare with `markov-lab eval`.

python scripts/play_exports.py target/release/markov-lab
"""

import contextlib
import json
import re
import runpy
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs" / "formats.md"
# The arguments of `train`, the environment, and how many episodes to play.
CASES = [
    ("mountain-car --agent coarse", "MountainCar-v0", 100),
    ("frozen-lake", "FrozenLake-v1", 500),
    ("frozen-lake-8x8", "FrozenLake8x8-v1", 200),
    ("cliff --agent q-learning", "CliffWalking-v1", 2),
    # An untrained policy never arrives, and this environment has no limit of its own.
    ("cliff --agent q-learning --episodes 0", "CliffWalking-v1", 2),
    ("taxi", "Taxi-v4", 100),
    ("blackjack", "Blackjack-v1", 5000),
]


def documented_lines(environment: str) -> str:
    """The docs' Python, changed as the docs say for this environment, and seeded."""
    [lines] = re.findall(r"```python\n(.*?)```", DOCS.read_text(encoding="utf-8"), re.DOTALL)
    if environment != "MountainCar-v0":
        lines = re.sub(r"state = .*", "state = observation", lines.replace("MountainCar-v0", environment))
    if environment == "FrozenLake-v1":
        lines = lines.replace("max_episode_steps=200", "max_episode_steps=100")
    return str(lines).replace("env.reset()", "env.reset(seed=seed)")


def play(lines: str, episodes: int) -> list[float]:
    returns: list[float] = []
    Path("play.py").write_text(lines, encoding="utf-8")
    for seed in range(episodes):
        runpy.run_path("play.py", {"seed": seed, "print": returns.append})
    return returns


def main() -> int:
    binary = Path(sys.argv[1]).resolve()

    def run(*arguments: str) -> str:
        return subprocess.run([binary, *arguments], check=True, capture_output=True, text=True).stdout

    failed = False
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for training, environment, episodes in CASES:
            run("train", *training.split(), "--save", "agent.ron")
            run("export", "agent.ron", "q.npy")
            expected = json.loads(run("eval", "agent.ron", "--json"))["runs"][0]["mean_return"]
            returns = play(documented_lines(environment), episodes)
            mean, error = statistics.fmean(returns), statistics.stdev(returns) / episodes**0.5
            agrees = abs(mean - expected) <= 4 * error
            failed |= not agrees
            print(f"{environment}: {mean:.3f} ± {error:.3f}, eval {expected:.3f}{'' if agrees else ': DIFFERS'}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
