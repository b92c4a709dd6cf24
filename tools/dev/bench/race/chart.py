"""The bulk results as an SVG bar chart: escpipe, the fastest peer, and memcpy behind them."""

from html import escape

from entrants import ESCPIPE, MEMCPY
from heat import Heat

WIDTH, TOP, ROW_HEIGHT, BAR_HEIGHT = 820, 52, 38, 14
BARS_LEFT, BARS_WIDTH = 210, 470
OURS, THEIRS, LIMIT, INK, LOSS = "#0969da", "#8c959f", "#eaeef2", "#1f2328", "#cf222e"


def text(x: float, y: float, words: str, colour: str = INK, anchor: str = "start") -> str:
    return (
        f'<text x="{x:.0f}" y="{y}" fill="{colour}" text-anchor="{anchor}">{escape(words)}</text>'
    )


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def bar(y: int, width: float, label: str, colour: str) -> list[str]:
    return [
        box(BARS_LEFT, y, width, BAR_HEIGHT, colour),
        text(BARS_LEFT + width + 6, y + 11, label),
    ]


def row(heat: Heat, rival: str | None, y: int, scale: float) -> list[str]:
    middle = y + BAR_HEIGHT + 4
    ours = heat.rate(ESCPIPE)
    title = f"{heat.event.pipeline}, {heat.event.input_name}"
    shapes = [
        box(BARS_LEFT, y - 2, heat.rate(MEMCPY) * scale, 2 * BAR_HEIGHT + 4, LIMIT),
        text(BARS_LEFT - 10, middle, title, anchor="end"),
        *bar(y, ours * scale, f"{ours:.1f}", OURS),
    ]
    if rival:
        theirs = heat.rate(rival)
        label = f"{theirs:.2f} {rival}" + ("†" if rival in heat.differing else "")
        shapes += bar(y + BAR_HEIGHT, theirs * scale, label, THEIRS)
        colour = LOSS if ours < theirs else INK
        shapes.append(text(WIDTH - 16, middle, f"{ours / theirs:.1f}×", colour, "end"))
    return shapes


def svg(heats: list[Heat], peers: list[str]) -> str:
    height = TOP + ROW_HEIGHT * len(heats) + 8
    scale = BARS_WIDTH / max(heat.rate(name) for heat in heats for name in heat.seconds)
    shapes = [box(0, 0, WIDTH, height, "#ffffff"), text(16, 27, "GB/s of input, one thread")]
    legend = {"escpipe": OURS, "fastest peer": THEIRS, "memcpy": LIMIT}
    for index, (name, colour) in enumerate(legend.items()):
        x = BARS_LEFT + 110 * index
        shapes += [box(x, 16, BAR_HEIGHT, BAR_HEIGHT, colour), text(x + 20, 27, name)]
    shapes.append(text(WIDTH - 16, 27, "† output differs from the standard's", anchor="end"))
    for index, heat in enumerate(heats):
        shapes += row(heat, heat.fastest(peers), TOP + ROW_HEIGHT * index, scale)
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        f' viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">'
    )
    return "\n".join([opening, *shapes, "</svg>\n"])
