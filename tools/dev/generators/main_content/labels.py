"""Turns what is known of a page's main content into a label and a weight for each block."""

import re
from collections import defaultdict

import numpy as np

CJK = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(f"[{CJK}]|[^\\W{CJK}]+")


def words_of(text: str) -> list[str]:
    return WORD.findall(text.lower())


def tile(page: list[str], main: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Which words of each are in runs that both have. Longer runs go first; none is used twice."""
    starts = defaultdict(list)
    for at, triple in enumerate(zip(main, main[1:], main[2:], strict=False)):
        starts[triple].append(at)
    runs = []
    for at, triple in enumerate(zip(page, page[1:], page[2:], strict=False)):
        for start in starts.get(triple, [])[:20]:
            if at and start and page[at - 1] == main[start - 1]:
                continue
            size, most = 3, min(len(page) - at, len(main) - start)
            while size < most and page[at + size] == main[start + size]:
                size += 1
            runs.append((-size, at, start))
    in_page, in_main = np.zeros(len(page), bool), np.zeros(len(main), bool)
    for minus_size, at, start in sorted(runs):
        here, there = slice(at, at - minus_size), slice(start, start - minus_size)
        free = ~(in_page[here] | in_main[there])
        if free.sum() >= 3:
            in_page[here] |= free
            in_main[there] |= free
    return in_page, in_main


def by_text(
    blocks: list[str], main: str, least_found: float
) -> tuple[np.ndarray, np.ndarray] | None:
    """A label is the share of a block's words that are in `main`. None if few are found."""
    words = [words_of(block) for block in blocks]
    sizes = np.array([len(each) for each in words])
    main_lines = [words_of(line) for line in main.splitlines()]
    in_page, in_main = tile(
        [word for block in words for word in block], [word for line in main_lines for word in line]
    )
    if not in_main.size or in_main.mean() < least_found:
        return None
    ends = np.cumsum(sizes)
    found = np.concatenate([[0], np.cumsum(in_page)])
    labels = (found[ends] - found[ends - sizes]) / np.maximum(sizes, 1)

    # A line too short for a run is the block with its words that is nearest to other content.
    sure = np.flatnonzero(labels > 0.5)
    if not sure.size:
        return None
    short = defaultdict(list)
    for index in np.flatnonzero((sizes < 3) & (labels == 0)):
        short[tuple(words[index])].append(index)
    for line, end in zip(main_lines, np.cumsum([len(line) for line in main_lines]), strict=True):
        if line and short.get(tuple(line)) and not in_main[end - 1]:
            nearest = min(short[tuple(line)], key=lambda index: int(np.abs(sure - index).min()))
            short[tuple(line)].remove(nearest)
            labels[nearest] = 1
    # A block without words goes with its neighbours.
    for index in np.flatnonzero(sizes[1:-1] == 0) + 1:
        labels[index] = min(
            labels[index - 1], labels[index + 1 :][np.argmax(sizes[index + 1 :] > 0)]
        )

    # What a wrong choice costs the page's F1, which is less where much has gone wrong.
    cost = sizes + 2.0
    content, rest = cost @ labels, cost @ (1 - labels)
    return labels, cost / (content + 0.15 * rest)


def by_snippets(
    blocks: list[str], wanted: list[str], unwanted: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """A snippet labels the blocks that have it. Less surely, so is prose between wanted ones."""
    texts = [" ".join(block.split()) for block in blocks]
    labels, weights = np.zeros(len(blocks)), np.zeros(len(blocks))
    for label, snippets in ((1, wanted), (0, unwanted)):
        for snippet in (" ".join(each.split()) for each in snippets):
            having = [index for index, text in enumerate(texts) if snippet in text]
            if len(having) == 1 or (having and not label):
                labels[having], weights[having] = label, 0.15 / len(having)
    sure = np.flatnonzero(labels)
    if sure.size > 1:
        between = [i for i in range(sure[0], sure[-1]) if not weights[i] and len(texts[i]) > 150]
        labels[between], weights[between] = 1, 0.3 / (len(between) + 3)
    return labels, weights
