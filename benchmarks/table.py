"""The results of a comparison, as Markdown."""

from collections import defaultdict
from collections.abc import Sequence

from benchmarks.comparison import SETS, TIMED
from benchmarks.peers.environments import REQUIREMENTS
from benchmarks.systems import SYSTEMS
from benchmarks.work_folder import Result

_NOTE = (
    "No system had an LLM, though graphiti and mem0 are built to run with one. All had the same embedder. Evidence "
    "recall is not the LLM-judged accuracy that others publish. A peer abstains when its search finds nothing. An "
    "empty cell was not measured."
)


def by_measure(results: Sequence[Result]) -> dict[tuple[str, str, str], dict[str, float]]:
    """Each system's value, by set, sample and measure."""
    rows: dict[tuple[str, str, str], dict[str, float]] = defaultdict(dict)
    for result in sorted(results, key=lambda one: (SETS.index(one.set), one.sample, SYSTEMS.index(one.system))):
        for measure, value in result.values.items():
            rows[result.set, result.sample, measure][result.system] = value
    return rows


def shown(name: str, value: float) -> str:
    return f"{value:.3f}" if name not in TIMED else f"{value:.1f}" if value < 100 else f"{value:,.0f}"


def table(results: Sequence[Result]) -> str:
    systems = [system for system in SYSTEMS if any(result.system == system for result in results)]
    titles = [REQUIREMENTS[system][0].replace("==", " ") if system in REQUIREMENTS else system for system in systems]
    lines = [["Set", "Sample", "Measure", *titles], ["---"] * 3 + ["---:"] * len(systems)]
    for (name, sample, measure), values in by_measure(results).items():
        lines.append([name, sample, measure, *(shown(name, values[one]) if one in values else "" for one in systems)])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines) + f"\n{_NOTE}\n"
