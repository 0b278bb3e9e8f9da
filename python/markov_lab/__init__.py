"""Markov Lab: exact answers, fast training and the Markov check for tabular reinforcement learning.

Each function runs the command of the same name, and its keyword arguments are that command's flags.
Importing the package also registers every built-in world with Gymnasium, as ``markov_lab/NAME-v0``.
"""

from ._commands import check, learn, link, memory, score, solve, sweep, train
from ._core import VERSION as __version__
from ._core import Error
from ._environment import World, register
from ._result import Result

__all__ = [
    "Error",
    "Result",
    "World",
    "__version__",
    "check",
    "learn",
    "link",
    "memory",
    "score",
    "solve",
    "sweep",
    "train",
]

register()
