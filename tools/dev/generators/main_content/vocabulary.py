"""Learns the weights of words, by logistic regression."""

import numpy as np
from bridge import Model
from pages import Page
from scipy import optimize, sparse, special

PLACES = 3
# No weight may name a site, so a word must be seen on several.
LEAST_SITES = 6
# Of a weight, for one of log odds.
UNIT = 16
ZERO, LARGEST = ord("O"), 46


class Counts:
    """How often each word stands in each place, for the rows of some pages."""

    def __init__(self, pages: list[Page], of_markup: bool):
        reader = Model()
        entries = [reader.words_of(page.html, page.rows, of_markup) for page in pages]
        sizes = [len(page.rows) for page in pages]
        firsts = np.repeat(np.cumsum(sizes) - sizes, [len(each) for each in entries])
        every = np.concatenate(entries)
        self.words, numbers = np.unique(every["word"], return_inverse=True)
        self.matrix = sparse.csr_matrix(
            (
                np.ones(len(every), np.float32),
                (firsts + every["row"], numbers * PLACES + every["place"]),
            ),
            (sum(sizes), len(self.words) * PLACES),
        )
        self.pages = np.repeat(np.arange(len(pages)), sizes)
        self.sites = np.unique([page.site for page in pages], return_inverse=True)[1][self.pages]
        self.labels = np.concatenate([page.labels for page in pages])
        self.weights = np.concatenate([page.weights for page in pages])

    def learn(self, uses_page: np.ndarray, penalty: float, most_words: int) -> bytes:
        """The table of a Vocabulary."""
        rows = np.flatnonzero(uses_page[self.pages])
        matrix = self.matrix[rows]
        rows_of_sites = sparse.csr_matrix(
            (np.ones(len(rows), np.float32), (self.sites[rows], np.arange(len(rows))))
        )
        sites = (rows_of_sites @ matrix).getnnz(axis=0)
        common = np.flatnonzero(sites >= LEAST_SITES)
        weights = np.zeros(matrix.shape[1])
        weights[common] = regress(matrix[:, common], self.labels[rows], self.weights[rows], penalty)
        steps = np.clip(np.rint(weights * UNIT), -LARGEST, LARGEST).reshape(-1, PLACES)
        worth = (steps**2 * sites.reshape(-1, PLACES)).sum(axis=1)
        kept = [word for word in np.argsort(worth, kind="stable")[-most_words:] if worth[word]]
        return b"".join(
            (steps[word] + ZERO).astype(np.uint8).tobytes()
            + self.words[word].tobytes().rstrip(b"\0")
            + b" "
            for word in kept
        )


def regress(
    matrix: sparse.csr_matrix, labels: np.ndarray, weights: np.ndarray, penalty: float
) -> np.ndarray:
    # In units that make the loss about as curved in every direction.
    units = 1 / np.sqrt(np.append(matrix.power(2).T @ weights, weights.sum()) / 10 + penalty)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        *_, bias = solution = scaled * units
        scores = matrix @ solution[:-1].astype(np.float32) + bias
        errors = weights * (special.expit(scores) - labels)
        slopes = matrix.T @ errors.astype(np.float32) + penalty * solution[:-1]
        total = weights @ (np.logaddexp(0, scores) - labels * scores)
        return total + penalty / 2 * solution[:-1] @ solution[:-1], np.append(
            slopes, errors.sum()
        ) * units

    found = optimize.minimize(
        loss, np.zeros(len(units)), jac=True, method="L-BFGS-B", options={"maxiter": 50}
    )
    return (found.x * units)[:-1]
