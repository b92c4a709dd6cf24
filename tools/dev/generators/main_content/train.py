#!/usr/bin/env python3
"""Trains the model of main content, and writes its table.

It needs NumPy, SciPy and CatBoost, and the targets escpipe_cli and escpipe_training_bridge in
build/. FOLDER has SET.warc.zst and SET.jsonl.xz for each set of pages.py, and their scorer.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import table
import trees
from bridge import Model
from pages import SETS, Page, load
from vocabulary import Counts

sys.path.append(str(Path(__file__).parents[1]))
from writing import write_or_check

TABLE = "filters/page/extract/main/model.inc"
INNER_FOLDS, OUTER_FOLDS = 4, 5
NAMES = {"penalty": 1, "most_words": 3000}
WORDS = {"penalty": 1, "most_words": 4000}


def train(pages: list[Page]) -> Model:
    """The trees learn how far to trust the words from weights that have not seen the site."""
    pages = [page for page in pages if len(page.rows)]
    folds = np.array([page.fold(INNER_FOLDS, "inner") for page in pages])
    names, words = Counts(pages, of_markup=True), Counts(pages, of_markup=False)
    # One without each fold, and a last one with all.
    readers = [
        Model(names.learn(folds != fold, **NAMES), words.learn(folds != fold, **WORDS))
        for fold in range(INNER_FOLDS + 1)
    ]
    forest = trees.learn(pages, [readers[fold] for fold in folds])
    return Model(readers[-1].names, readers[-1].words, *forest)


def score_held_out(pages: list[Page], folder: Path) -> None:
    lines = dict.fromkeys(SETS, "")
    for fold in range(OUTER_FOLDS):
        model = train([page for page in pages if page.fold(OUTER_FOLDS, "outer") != fold])
        for page in pages:
            if page.fold(OUTER_FOLDS, "outer") == fold and not page.is_copy:
                row = {"id": page.id, "main": model.main_text(page.html)}
                lines[page.set] += json.dumps(row) + "\n"
    for name, results in lines.items():
        print(name, flush=True)
        scorer = [folder / "score", folder / f"{name}.jsonl.xz"]
        subprocess.run(scorer, input=results, text=True, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--hold-out",
        action="store_true",
        help="write nothing, but score each fifth of the sites by a model of the others",
    )
    options = parser.parse_args()
    pages = load(options.folder)
    if options.hold_out:
        score_held_out(pages, options.folder)
    else:
        write_or_check({TABLE: table.source(train(pages))}, check=False)


if __name__ == "__main__":
    main()
