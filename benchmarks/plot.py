"""The main results of a comparison, as small bar charts in one SVG."""

from collections.abc import Iterator, Sequence
from html import escape

from benchmarks.comparison import TIMED
from benchmarks.systems import OURS
from benchmarks.table import by_measure, shown
from benchmarks.timings import MEDIAN, TURN_RATE
from benchmarks.work_folder import Result

_PANELS = {
    ("locomo", "recall@10"): "LoCoMo: evidence in the top 10",
    ("longmemeval", "recall@10"): "LongMemEval: evidence in the top 10",
    ("timeqa", "dated questions"): "TimeQA: dated questions",
    ("mquake", "4 hops, after the edits"): "MQuAKE: four hops, after edits",
    ("loose_hops", "3 hops"): "Loosely worded three-hop questions",
    ("stories", "stories: answerable checks"): "Stories: facts that change",
    ("search", MEDIAN): "Median search, ms (less is better)",
    ("turns", TURN_RATE): "Turns loaded a second",
}
_COLUMNS, _WIDTH, _HEIGHT, _MARGIN = 2, 380, 112, 16
_NAME_WIDTH, _BAR_WIDTH, _ROW_HEIGHT = 116, 190, 19
_FOOTNOTE = "No system had an LLM, and all had the same embedder. Scores run from 0 to 1."


def plot(results: Sequence[Result]) -> str:
    rows, panels = by_measure(results), []
    for (name, measure), title in _PANELS.items():
        samples = {key[1]: values for key, values in rows.items() if key[::2] == (name, measure)}
        if samples:
            sample = max(samples, key=lambda one: (len(samples[one]), one == "all"))
            line, column = divmod(len(panels), _COLUMNS)
            shapes = "\n".join(_panel(name, title, sample, samples[sample]))
            corner = f"{_MARGIN + column * _WIDTH} {_MARGIN + line * _HEIGHT}"
            panels.append(f'<g transform="translate({corner})">\n{shapes}\n</g>\n')
    width, height = _COLUMNS * _WIDTH + _MARGIN, -(-len(panels) // _COLUMNS) * _HEIGHT + 2 * _MARGIN + 8
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#222">\n'
        f'<title>{OURS} and its peers</title>\n<rect width="100%" height="100%" fill="#fff"/>\n{"".join(panels)}'
        f'<text x="{_MARGIN}" y="{height - _MARGIN}" fill="#666">{_FOOTNOTE}</text>\n</svg>\n'
    )


def _panel(name: str, title: str, sample: str, values: dict[str, float]) -> Iterator[str]:
    aside = "" if sample == "all" else f'<tspan dx="6" font-weight="normal" fill="#666">{escape(sample)}</tspan>'
    yield f'<text y="12" font-weight="bold">{escape(title)}{aside}</text>'
    full = max(values.values()) if name in TIMED else 1
    for row, (system, value) in enumerate(values.items()):
        top, length = 22 + row * _ROW_HEIGHT, max(1, _BAR_WIDTH * value / full)
        colour = "#1668b8" if system == OURS else "#a9b0b8"
        yield f'<text x="{_NAME_WIDTH - 8}" y="{top + 11}" text-anchor="end">{system}</text>'
        yield f'<rect x="{_NAME_WIDTH}" y="{top}" width="{length:.0f}" height="14" fill="{colour}"/>'
        yield f'<text x="{_NAME_WIDTH + length + 6:.0f}" y="{top + 11}">{shown(name, value)}</text>'
