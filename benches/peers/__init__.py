"""What Markov Lab is timed against.

The learners are numba loops, as a practised Python user writes them for speed. Each has constant settings and a limit
of 200 steps, and returns the steps that it took. A model is unpacked once: passing it to a helper at each step would
count references, which takes longer than the step.
"""
