"""A frame is read as its file is."""

import markov_lab as lab
import numpy as np
import pandas
import polars
import pytest

FLAGS = {"state_column": ["wear", "load"], "episode_column": "machine", "reward_column": "profit", "last_row": "cut"}


@pytest.fixture
def machines():
    rng, rows = np.random.default_rng(3), []
    for machine in range(200):
        wear = 0
        for day in pandas.date_range("2024-01-01", periods=30, freq="W"):
            load, action = rng.choice(["light", "heavy, wet"]), rng.choice(["run", "mend"])
            rows.append((f"m{machine}", day, wear, load, action, rng.normal(10 - 3 * wear - 4 * (action == "mend"))))
            wear = 0 if action == "mend" else min(3, wear + (load != "light"))
    frame = pandas.DataFrame(rows, columns=["machine", "date", "wear", "load", "action", "profit"])
    return frame.sample(frac=1, random_state=1)


@pytest.mark.parametrize("function", [lab.learn, lab.check, lab.memory])
def test_a_frame_gives_what_its_file_does(command_line, tmp_path, machines, function):
    path = tmp_path / "log.csv"
    machines.to_csv(path, index=False)
    flags = ["--state-column=wear,load", "--episode-column=machine", "--reward-column=profit", "--last-row=cut"]
    printed = command_line(function.__name__, path, *flags)
    nullable = machines.astype({"load": "category", "wear": "Int64", "profit": "Float64"})
    for log in (path, machines, nullable, machines.set_index("machine"), polars.read_csv(path, try_parse_dates=True)):
        assert dict(function(log, **FLAGS)) == printed


def test_the_table_has_a_column_for_each_feature(machines):
    table = lab.learn(machines, **FLAGS).frame()
    best = table.loc[table.groupby("state")["value"].idxmax()]
    assert set(best[(best["wear"] == 0) & (best["load"] == "light")]["action"]) == {"run"}
    assert set(best[best["wear"] == 3]["action"]) == {"mend"}


def test_a_shifted_column_still_names_the_same_states():
    frame = pandas.DataFrame({"state": [0, 1] * 20, "action": "go", "reward": [0, 1] * 20, "done": [False, True] * 20})
    frame["next_state"] = frame["state"].shift(-1).where(~frame["done"])
    np.testing.assert_allclose(lab.learn(frame).q(), [[0.9], [1]])


@pytest.mark.parametrize("library", [pandas, polars])
def test_states_that_are_large_hashes_keep_their_names(library):
    hashes = np.array([2**64 - 1, 2**63, 7], dtype=np.uint64)
    frame = library.DataFrame({"state": hashes, "action": ["go"] * 3, "reward": [1, 2, 3], "next_state": hashes})
    table = lab.learn(frame, gamma=0).frame()
    assert dict(zip(table["state"], table["value"], strict=True)) == {2**64 - 1: 1, 2**63: 2, 7: 3}


def test_a_bad_frame_gets_a_message_in_pythons_terms(machines):
    with pytest.raises(lab.Error, match=r"(?s)the frame.*state_column=NAME"):
        lab.learn(machines.rename(columns={"action": "x", "profit": "y"}))
    with pytest.raises(lab.Error, match="the frame"):
        lab.learn(pandas.DataFrame())


def test_a_long_frame_is_read_whole_or_not_at_all(tmp_path):
    class Unprintable:
        def __str__(self):
            raise RuntimeError("no text")

    frame = pandas.DataFrame({"state": "a", "action": "go", "reward": np.arange(400_001), "next_state": "a"})
    assert lab.learn(frame, gamma=0).q().item() == pytest.approx(200_000)
    with pytest.raises(lab.Error, match="is for scenes"):
        lab.check(frame, best=True)
    frame["note"] = [None] * 400_000 + [Unprintable()]
    with pytest.raises(RuntimeError, match="no text"):
        lab.learn(frame, save=tmp_path / "agent.ron")
    assert not (tmp_path / "agent.ron").exists()
