"""LoCoMo with infer=False, to show what the gate and extraction cost in recall."""

from functools import partial

from benchmarks.sets import locomo

load = partial(locomo.load, infer=False)
score = partial(locomo.score, infer=False)
