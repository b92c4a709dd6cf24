"""Runs one event: checks each entrant's output, then times them in turn."""

from dataclasses import dataclass, field
from pathlib import Path

from entrants import MEMCPY
from events import Event
from runner import Runner

ROUNDS = 25
# A turn repeats its call for this long, so that the caches are the entrant's own.
TURN_SECONDS = 0.02
# An entrant that has had this long, and two turns, sits out the other rounds.
ENOUGH_SECONDS = 0.9

INVERSES = {"url-encode": "url-decode:plus", "html-encode": "html-decode"}


@dataclass
class Heat:
    event: Event
    size: int
    calls: int
    # The best time of each entrant that accepted the input.
    seconds: dict[str, float] = field(default_factory=dict)
    rejected: set[str] = field(default_factory=set)
    # Those whose output is not the standard's.
    differing: set[str] = field(default_factory=set)

    def rate(self, name: str) -> float:
        """GB of input a second."""
        return self.size / self.seconds[name] / 1e9

    def fastest(self, names: list[str]) -> str | None:
        finished = [name for name in names if name in self.seconds]
        return max(finished, key=self.rate) if finished else None


class Judge:
    """Says what an output should be, by escpipe's scalar machines."""

    def __init__(self, scalar: Runner, scratch: Path) -> None:
        self._scalar = scalar
        self.output = scratch / "output"

    def expected(self, event: Event, source: Path) -> bytes:
        self._scalar.load(event.pipeline, event.unit, source, self.output)
        return self.meaning(event)

    def meaning(self, event: Event) -> bytes:
        """The last output with its final encoders undone, since `&#39;` is as good as `&#x27;`."""
        for name in reversed(event.filters):
            if name not in INVERSES:
                break
            self._scalar.load(INVERSES[name], "whole", self.output, self.output)
        return self.output.read_bytes()


def run_heat(event: Event, corpus: Path, runners: list[Runner], judge: Judge) -> Heat:
    data = corpus.read_bytes() * event.copies
    source = judge.output.with_name("input")
    source.write_bytes(data)
    heat = Heat(event, len(data), data.count(b"\n") if event.unit == "lines" else 1)
    expected = judge.expected(event, source)
    ready = []
    for runner in runners:
        name = runner.entrant.name
        if not runner.load(event.pipeline, event.unit, source, judge.output):
            heat.rejected.add(name)
            continue
        if name != MEMCPY and judge.meaning(event) != expected:
            heat.differing.add(name)
        ready.append(runner)
    heat.seconds = best_times(ready)
    return heat


def best_times(runners: list[Runner]) -> dict[str, float]:
    times: dict[str, list[float]] = {runner.entrant.name: [] for runner in runners}
    for turns in range(ROUNDS):
        for runner in runners:
            own = times[runner.entrant.name]
            spent = sum(own)
            if turns >= 2 and spent >= ENOUGH_SECONDS:
                continue
            while sum(own) < spent + TURN_SECONDS:
                own.append(runner.time())
    return {name: min(own) for name, own in times.items()}
