"""The results as Markdown."""

from collections.abc import Callable

from entrants import CHUNK_SIZE, CHUNKED, ESCPIPE, MEMCPY, Entrant
from heat import Heat

Column = tuple[str, Callable[[Heat], str]]


def gigabytes(heat: Heat, name: str) -> str:
    rate = heat.rate(name)
    decimals = 1 if rate >= 10 else 2 if rate >= 0.1 else 3
    return f"{rate:.{decimals}f}"


def nanoseconds(heat: Heat, name: str) -> str:
    return f"{heat.seconds[name] / heat.calls * 1e9:.0f}"


def entrant_column(name: str, figure: Callable[[Heat, str], str] = gigabytes) -> Column:
    def cell(heat: Heat) -> str:
        if name not in heat.seconds:
            return "rejects†" if name in heat.rejected else ""
        return figure(heat, name) + ("†" if name in heat.differing else "")

    return name, cell


def share_column(title: str, name: str, whole: str) -> Column:
    return title, lambda heat: f"{heat.rate(name) / heat.rate(whole):.0%}"


def lead_column(peers: list[str]) -> Column:
    def cell(heat: Heat) -> str:
        rival = heat.fastest(peers)
        if not rival:
            return ""
        lead = heat.rate(ESCPIPE) / heat.rate(rival)
        return f"**{lead:.2f}** (loses)" if lead < 1 else f"**{lead:.1f}**"

    return "× fastest peer", cell


def table(title: str, heats: list[Heat], columns: list[Column]) -> str:
    columns = [(name, cell) for name, cell in columns if any(map(cell, heats))]
    if not columns:
        return ""
    rows = [["pipeline", "corpus", *(name for name, _ in columns)]]
    rows.append(["---", "---"] + ["--:"] * len(columns))
    for heat in heats:
        pipeline = heat.event.pipeline.replace("|", r"\|")
        rows.append([f"`{pipeline}`", heat.event.input_name, *(cell(heat) for _, cell in columns)])
    return f"### {title}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def footnotes(heats: list[Heat], peers: list[Entrant]) -> str:
    notes = []
    for peer in peers:
        names = {
            name for h in heats if peer.name in h.differing | h.rejected for name in h.event.filters
        }
        caveats = [f"`{name}` {text}" for name, text in peer.caveats.items() if name in names]
        if names:
            notes.append(f"- {peer.name}: {'; '.join(caveats) or 'for no known reason'}.\n")
    if not notes:
        return ""
    return (
        "† Not the standard's output. Such a figure still counts as the fastest peer's.\n\n"
        + "".join(notes)
    )


def markdown(heats: list[Heat], peers: list[Entrant], kernels: list[str]) -> str:
    names = [peer.name for peer in peers]
    bulk = [heat for heat in heats if heat.event.is_bulk]
    short = [heat for heat in heats if heat.event.unit == "lines"]
    chains = [heat for heat in heats if len(heat.event.filters) > 1]
    rates = [entrant_column(ESCPIPE), lead_column(names), *map(entrant_column, names)]
    times = [entrant_column(name, nanoseconds) for name in [ESCPIPE, *names]]
    times.insert(1, lead_column(names))
    limits = [
        entrant_column(MEMCPY),
        entrant_column(ESCPIPE),
        share_column("of memcpy", ESCPIPE, MEMCPY),
        entrant_column(CHUNKED),
        share_column("of one call", CHUNKED, ESCPIPE),
    ]
    parts = [
        table("One call for the whole corpus, GB/s of input", bulk, rates),
        table("One call for each line, nanoseconds a call", short, times),
        table("Three stages, GB/s of input", chains, rates),
        footnotes(heats, peers),
        table(f"Beside memcpy, and in chunks of {CHUNK_SIZE:,} bytes, GB/s", bulk, limits),
        table("By instruction set, GB/s", bulk, list(map(entrant_column, kernels))),
    ]
    return "\n".join(filter(None, parts))
