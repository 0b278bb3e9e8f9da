"""Each function against the command line, on scenes."""

import doctest
import os
import re
import signal
import subprocess
import sys
import threading
import time
import xml.etree.ElementTree
from pathlib import Path

import markov_lab as lab
import numpy as np
import pytest


@pytest.mark.parametrize(
    ("scene", "agent"), [("taxi", None), ("pong", "velocity"), ("mountain-car", "coarse"), ("blackjack", None)]
)
def test_tables_are_the_command_lines_bit_for_bit(command_line, tmp_path, scene, agent):
    flags = ["--episodes", 700, "--seed", 5, "--alpha", 0.3, *(["--agent", agent] if agent else [])]
    printed = command_line("train", scene, *flags, "--save", "agent.ron")
    command_line("export", "agent.ron", "q.npy", as_json=False)
    result = lab.train(scene, episodes=700, seed=5, alpha=0.3, agent=agent)
    assert dict(result) == printed
    assert result.q().tobytes() == np.load(tmp_path / "q.npy").tobytes()


@pytest.mark.parametrize(
    ("function", "words", "keywords"),
    [
        (lab.solve, "solve robot --policy uniform", {"policy": "uniform"}),
        (lab.solve, "solve tiger", {}),
        (lab.check, "check pong --observe x,y,vx,vy", {"observe": ["x", "y", "vx", "vy"]}),
        (lab.check, "check key-door --best", {"best": True}),
        (lab.memory, "memory checkpoints", {}),
        (lab.memory, "memory tiger --states 3", {"states": 3}),
        (lab.sweep, "sweep cliff --alpha 0.1,0.5 --seeds 2 --out it", {"alpha": np.array([0.1, 0.5]), "seeds": 2}),
    ],
)
def test_a_result_has_its_commands_json(command_line, function, words, keywords):
    result = function(words.split()[1], **keywords)
    assert dict(result) == command_line(*words.split())
    assert str(result)
    xml.etree.ElementTree.fromstring(f"<div>{result._repr_html_()}</div>")


def test_the_memory_that_is_found_repairs_the_agent():
    found = lab.memory("key-door")
    assert "r0c0" in found.svg()
    assert lab.train("key-door", agent="position")["runs"][0]["success_rate"] == 0
    assert lab.train("key-door", agent="position", memory=found)["runs"][0]["success_rate"] == 1


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_frames_are_tidy(library):
    with pytest.warns(UserWarning, match='use agent="[a-z-]+", alpha="linear'):
        result = lab.train("cliff", seeds=3, episodes=100, curve_points=4)
    runs = result.frame(library=library)
    assert list(runs["mean_return"]) == [run["mean_return"] for run in result["runs"]]
    assert len(result.frame("curves", library=library)) == 2 * 3 * 5
    table, array = result.frame("q", agent="sarsa", seed=2, library=library), result.q("sarsa", 2)
    assert sorted(it for it in table["value"] if it) == sorted(array[array != 0])


def test_a_link_opens_the_scene_with_the_calls_settings(command_line):
    result = lab.train("gridworld", alpha=0.25, episodes=40)
    assert command_line("train", result.link)["runs"] == result["runs"]
    assert lab.link("cliff", "https://example.org/lab/").startswith("https://example.org/lab/#")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: lab.train("taxy"), "taxi"),
        (lambda: lab.train("taxi", alpha=7), "alpha"),
        (lambda: lab.train("taxi", alpha=float("nan")), "alpha"),
        (lambda: lab.train("taxi", episode=5), "episodes"),
        (lambda: lab.train(7), "not `int`"),
        (lambda: lab.train("taxi", observe=len), "names of features"),
        (lambda: lab.train("taxi", episodes=1).q(seed=9), "seed 9"),
        (lambda: lab.solve("mountain-car"), "continuous"),
        (lambda: lab.learn("absent.csv"), "absent.csv"),
        (lambda: lab.check("taxi").q(), "no Q-table"),
    ],
)
def test_bad_input_raises_our_message(call, words):
    with pytest.raises(lab.Error, match=words) as caught:
        call()
    assert isinstance(caught.value, ValueError)
    assert "--" not in str(caught.value)


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be sent SIGINT there")
def test_a_long_call_shows_progress_and_stops_on_ctrl_c():
    script = """
import markov_lab as lab
try:
    lab.train("mountain-car", episodes=100_000_000)
except KeyboardInterrupt:
    print(lab.solve("robot")["scene"])
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stderr.read(8) == b"training"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=120)[0].strip() == b"robot"


def test_other_threads_run_meanwhile():
    result = []
    worker = threading.Thread(target=lambda: result.append(lab.train("mountain-car", progress=False)))
    worker.start()
    turns = 0
    while worker.is_alive():
        time.sleep(0.001)
        turns += 1
    assert turns > 20
    assert len(result[0]["runs"]) == 2


def test_the_docstrings_and_the_manual_are_true(tmp_path, monkeypatch):
    assert doctest.testmod(lab._commands).failed == 0
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", manual, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "docs/python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(test)
    assert (failed, attempted > 10) == (0, True)
    assert not os.listdir(tmp_path), "a call leaves no file behind"
