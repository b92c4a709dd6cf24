"""Learns the oblivious trees, with CatBoost."""

import json
import tempfile
from pathlib import Path

import catboost
import numpy as np
from bridge import Model
from pages import Page
from vocabulary import LARGEST, ZERO

# As in forest.hpp.
DEPTH, SCORE_UNIT, MOST, REACH = 6, 128, 127, 2
# As in `Features::describe_as_neighbour`.
FEATURES_OF_NEIGHBOURS = 7
SETTINGS = {
    "loss_function": "CrossEntropy",
    "iterations": 320,
    "learning_rate": 0.11,
    "depth": DEPTH,
    "border_count": 32,
    "rsm": 0.25,
    "l2_leaf_reg": 1,
    "random_strength": 0.5,
    "leaf_estimation_iterations": 1,
    "boost_from_average": False,
    "verbose": False,
    "allow_writing_files": False,
}


def questions(columns: int) -> list[tuple[int, int]]:
    """The column and the neighbour of each feature."""
    asked = [(column, 0) for column in range(columns)]
    asked += [(column, side) for column in range(FEATURES_OF_NEIGHBOURS) for side in (-1, 1)]
    return asked + [(column, side) for column in (0, 1) for side in (-REACH, REACH)]


def answers(page: Page, reader: Model) -> np.ndarray:
    features = np.pad(reader.features(page.html, page.blocks), ((REACH, REACH), (0, 0)))
    columns, sides = np.array(questions(features.shape[1])).T
    return features[page.rows[:, None] + REACH + sides, columns]


def learn(pages: list[Page], readers: list[Model]) -> tuple[bytes, bytes]:
    """The tests and the leaves of a Forest. Each page has the reader whose words it is seen by."""
    features = np.concatenate([answers(*each) for each in zip(pages, readers, strict=True)])
    labels = np.concatenate([page.labels for page in pages])
    weights = np.concatenate([page.weights for page in pages])
    booster = catboost.CatBoost(SETTINGS)
    booster.fit(features, labels, sample_weight=weights / weights.mean())
    with tempfile.TemporaryDirectory() as folder:
        booster.save_model(f"{folder}/trees.json", format="json")
        trees = json.loads(Path(folder, "trees.json").read_text())["oblivious_trees"]

    asked = questions(features.shape[1] - len(questions(0)))
    tests, leaves = [], []
    for tree in trees:
        levels = [
            (*asked[each["float_feature_index"]], int(each["border"])) for each in tree["splits"]
        ]
        tests += levels + [(0, 0, MOST)] * (DEPTH - len(levels))
        values = np.resize(tree["leaf_values"], 2**DEPTH) * SCORE_UNIT
        leaves.append(np.clip(np.rint(values), -LARGEST, LARGEST) + ZERO)
    return np.array(tests, np.int8).tobytes(), np.array(leaves, np.uint8).tobytes()
