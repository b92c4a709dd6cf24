"""Learns one round of oblivious trees, with CatBoost."""

import json
import tempfile
from pathlib import Path

import catboost
import numpy as np
from bridge import Forest, Model
from pages import Page
from vocabulary import LARGEST, ZERO

# As in forest.hpp.
DEPTH, SCORE_UNIT, MOST = 6, 128, 127
# A tree may also ask for so many of the first features of the blocks beside one.
FEATURES_OF_NEIGHBOURS = 8


def questions(columns: int, score_column: int) -> list[tuple[int, int]]:
    """The column and the neighbour of each feature."""
    asked = [(column, 0) for column in range(columns)]
    asked += [(column, side) for column in range(FEATURES_OF_NEIGHBOURS) for side in (-1, 1)]
    asked += [(column, side) for column in (0, 1) for side in (-2, 2)]
    return asked + [(score_column, side) for side in (-2, -1, 1, 2) if score_column < columns]


class Examples:
    """The features of some pages' rows, each by a model that has not seen its site."""

    def __init__(self, pages: list[Page], models: list[Model]):
        used = [(page, model) for page, model in zip(pages, models, strict=True) if len(page.rows)]
        page, model = used[0]
        widths = (each.features(page.html, page.blocks).shape[1] for each in (model, Model()))
        self.questions = questions(*widths)
        columns, sides = np.array(self.questions).T
        self.features = np.concatenate(
            [
                np.pad(model.features(page.html, page.blocks), ((2, 2), (0, 0)))[
                    page.rows[:, None] + 2 + sides, columns
                ]
                for page, model in used
            ]
        )
        self.pages = np.repeat(np.arange(len(pages)), [len(page.rows) for page in pages])
        self.labels = np.concatenate([page.labels for page in pages])
        self.weights = np.concatenate([page.weights for page in pages])

    def learn(self, uses_page: np.ndarray, **settings: float) -> Forest:
        rows = uses_page[self.pages]
        trees = catboost.CatBoost(
            {
                "loss_function": "CrossEntropy",
                "depth": DEPTH,
                "border_count": 32,
                "rsm": 0.25,
                "leaf_estimation_iterations": 1,
                "boost_from_average": False,
                "verbose": False,
                "allow_writing_files": False,
                **settings,
            }
        )
        weights = self.weights[rows]
        trees.fit(self.features[rows], self.labels[rows], sample_weight=weights / weights.mean())
        with tempfile.TemporaryDirectory() as folder:
            trees.save_model(f"{folder}/trees.json", format="json")
            return self.as_forest(
                json.loads(Path(folder, "trees.json").read_text())["oblivious_trees"]
            )

    def as_forest(self, trees: list[dict[str, np.ndarray]]) -> Forest:
        tests, leaves = [], []
        for tree in trees:
            levels = [
                (*self.questions[split["float_feature_index"]], int(split["border"]))
                for split in tree["splits"]
            ]
            tests += levels + [(0, 0, MOST)] * (DEPTH - len(levels))
            values = np.resize(tree["leaf_values"], 2**DEPTH) * SCORE_UNIT
            leaves.append(np.clip(np.rint(values), -LARGEST, LARGEST) + ZERO)
        return Forest(
            np.array(tests).astype(np.int8).tobytes(), np.array(leaves, np.uint8).tobytes()
        )
