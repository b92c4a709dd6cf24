"""What the benchmarks of the whole command share.

A machine's speed drifts, so commands are run in turn and compared only within one run.
"""

import argparse
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
MIB = 1 << 20

Command = Sequence[str | Path]
Contender = Command | Callable[[], object]
Clock = Callable[[], float]


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    """Takes the corpus folder, and --escpipe and --rounds."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path, help="the folder of corpora")
    parser.add_argument("--escpipe", type=Path, default=ROOT / "build/bin/escpipe")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each; the best counts")
    return parser


def repeat_to_size(data: bytes, size: int, path: Path) -> Path:
    """Writes whole copies of `data` until the file has at least `size` bytes."""
    with path.open("wb") as file:
        while file.tell() < size:
            file.write(data)
    return path


def seconds_for(contender: Contender, clock: Clock = time.perf_counter) -> float:
    """Times a function, or a command whose output is thrown away and which must succeed."""
    start = clock()
    if callable(contender):
        contender()
    else:
        subprocess.run(contender, stdout=subprocess.DEVNULL, check=True)
    return clock() - start


def best_times(
    contenders: Mapping[str, Contender], rounds: int, clock: Clock = time.perf_counter
) -> dict[str, float]:
    """Runs them in turn, `rounds` times over, and gives the least seconds of each."""
    laps = [
        {name: seconds_for(each, clock) for name, each in contenders.items()} for _ in range(rounds)
    ]
    return {name: min(lap[name] for lap in laps) for name in contenders}


def print_ratio(title: str, size: int, ours: float, theirs: float, floor: float) -> None:
    """Prints the rates for `size` bytes in those seconds, and whether ours reaches the floor."""
    ratio = theirs / ours
    rates = f"{size / ours / 1e6:.0f} against {size / theirs / 1e6:.0f} MB/s"
    verdict = "met" if ratio >= floor else "MISSED"
    print(f"{title}: {ratio:.2f} times ({rates}); floor {floor:g} {verdict}", flush=True)
