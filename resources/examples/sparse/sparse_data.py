from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


def inputs(params: dict[str, int]) -> Arrays:
    """A square matrix with rows of uneven length, some of them empty."""
    n = params["n"]
    random = np.random.default_rng()  # Clyde seeds it, so runs are alike
    lengths = random.integers(0, 2 * params["per_row"] + 1, n)
    entries = lengths.sum()
    return {
        "row_start": np.concatenate([[0], np.cumsum(lengths)]),
        "column": random.integers(0, n, entries),
        "value": random.uniform(-1, 1, entries),
    }


def expected(params: dict[str, int], inputs: Arrays) -> Arrays:
    row = np.repeat(np.arange(params["n"]), np.diff(inputs["row_start"]))
    products = inputs["value"].astype(float) * inputs["x"][inputs["column"]]
    return {"y": np.bincount(row, products, params["n"])}
