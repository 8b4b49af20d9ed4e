"""Prints scipy-values.json, the reference values of estimators.test.ts. Needs SciPy."""

import json

import numpy as np
import scipy
from scipy import stats

random = np.random.default_rng(6)


def wilson(passed: int, trials: int) -> dict:
    interval = stats.binomtest(passed, trials).proportion_ci(method="wilson")
    return {"passed": passed, "trials": trials, "interval": list(interval)}


def draws(passed: int, trials: int, k: int) -> dict:
    drawn = stats.hypergeom(trials, passed, k)
    return {"passed": passed, "trials": trials, "k": k, "any": drawn.sf(0), "all": drawn.pmf(k)}


def paired(counts: list[int]) -> dict:
    """`counts` says how many tasks changed by -1, -0.5, 0, 0.5 and 1."""
    differences = np.repeat([-1, -0.5, 0, 0.5, 1], counts)
    padded = np.append(differences, [-1, 1])
    interval = stats.norm.interval(0.95, padded.mean(), stats.sem(padded, ddof=0))
    student = stats.ttest_1samp(differences, 0).confidence_interval()
    return {"counts": counts, "interval": np.clip(interval, -1, 1).tolist(), "student": list(student)}


def clustered(tasks: int, repeats: int) -> dict:
    passes = random.binomial(repeats, random.beta(2, 1, tasks))
    student = stats.ttest_1samp(passes / repeats, 0).confidence_interval()
    return {"repeats": repeats, "counts": np.bincount(passes).tolist(), "student": list(student)}


values = {
    "scipy": scipy.__version__,
    "wilson": [wilson(*case) for case in [(0, 1), (1, 1), (0, 10), (6, 10), (10, 10), (1, 3), (101, 231), (1, 5000)]],
    "draws": [draws(*case) for case in [(0, 3, 2), (1, 3, 2), (2, 3, 2), (3, 3, 3), (7, 10, 5), (150, 200, 20)]],
    "paired": [paired(case) for case in [[0, 0, 1, 0, 4], [2, 0, 20, 0, 8], [3, 5, 9, 2, 1], [40, 90, 700, 120, 50]]],
    "clustered": clustered(1000, 5),
}
print(json.dumps(values))
