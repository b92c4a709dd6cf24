#!/usr/bin/env python3
"""Races escpipe against its peers, and prints the results as Markdown.

The peers are php, pwsh, ruby and node on the PATH, with `npm install` run in this folder.
One that is missing is named in the results.
"""

import argparse
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import chart
import tables
from entrants import ESCPIPE, Entrant, escpipe_entrants, kernel_entrants, peer_entrants
from events import EVENTS, Event
from heat import Heat, Judge, run_heat
from runner import Runner


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("corpora", type=Path, help="the folder of the corpora")
    add("--build", type=Path, default=Path(__file__).resolve().parents[4] / "build")
    add("--pipeline", nargs="+", help="only these, such as url-decode")
    add("--corpus", nargs="+", help="only these, such as crawl")
    add("--peers", nargs="*", help="only these, such as PHP; with no names, escpipe alone")
    add("--chart", type=Path, metavar="SVG", help="draw the bulk results here")
    return parser.parse_args()


def chosen_events(options: argparse.Namespace) -> list[Event]:
    events = [
        event
        for event in EVENTS
        if event.pipeline in (options.pipeline or [event.pipeline])
        and event.corpus in (options.corpus or [event.corpus])
    ]
    if not events:
        sys.exit("no event has that pipeline and corpus; events.py lists them")
    for event in events:
        if not (options.corpora / event.corpus).is_file():
            sys.exit(f"{options.corpora} has no corpus {event.corpus}")
    return events


def chosen_peers(native: Path, names: list[str] | None) -> list[Entrant]:
    peers = {peer.name: peer for peer in peer_entrants(native)}
    if unknown := set(names or []) - set(peers):
        sys.exit(f"no peer is called {', '.join(unknown)}; there are {', '.join(peers)}")
    return [peer for name, peer in peers.items() if names is None or name in names]


def race(
    events: list[Event], corpora: Path, own: list[Entrant], peers: list[Entrant]
) -> tuple[list[Heat], dict[str, str]]:
    """The results, and the version of each entrant that ran."""
    with ExitStack() as stack:

        def start(entrant: Entrant) -> Runner:
            return stack.enter_context(closing(Runner(entrant)))

        scalar = next(entrant for entrant in own if entrant.name == "scalar")
        judge = Judge(start(scalar), Path(stack.enter_context(tempfile.TemporaryDirectory())))
        runners = list(map(start, own))
        for peer in peers:
            try:
                runners.append(start(peer))
            except OSError as failure:
                print(f"racing without {peer.name}: {failure}", file=sys.stderr)
        heats = []
        for event in events:
            print(f"{event.pipeline}, {event.input_name}, {event.unit}", file=sys.stderr)
            entered = [runner for runner in runners if runner.entrant.enters(event)]
            heat = run_heat(event, corpora / event.corpus, entered, judge)
            if wrong := (heat.differing | heat.rejected) & {entrant.name for entrant in own}:
                sys.exit(f"wrong output from {', '.join(wrong)}")
            heats.append(heat)
    return heats, {runner.entrant.name: runner.version for runner in runners}


def main() -> None:
    options = parse_arguments()
    native = options.build / "bench" / "race_native"
    if not native.exists():
        sys.exit(f"{native} is not built; it needs Boost.URL and libcurl")
    kernels = kernel_entrants(native)
    peers = chosen_peers(native, options.peers)
    own = escpipe_entrants(native) + kernels
    heats, versions = race(chosen_events(options), options.corpora, own, peers)

    names = [peer.name for peer in peers]
    line_up = [f"{name} {versions.get(name, '(not installed)')}" for name in names]
    print(f"escpipe with {versions[ESCPIPE]} against {', '.join(line_up) or 'no peer'}.\n")
    print(tables.markdown(heats, peers, [kernel.name for kernel in kernels]), end="")
    if options.chart and (bulk := [heat for heat in heats if heat.event.is_bulk]):
        options.chart.write_text(chart.svg(bulk, names), encoding="utf-8")


if __name__ == "__main__":
    main()
