"""`mge eval`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli.options import AsJson, open_memory
from memgraph_engine.adapters.cli.output import bold, dim, note, progress, say, show, warn
from memgraph_engine.adapters.cli.rows import counted

if TYPE_CHECKING:
    from memgraph_engine.adapters.evaluation.report import Report, Summary

app = typer.Typer()

_COLUMNS = ("questions", "recall@10", "recall@30", "abstained", "accuracy")


@app.command("eval")
def evaluate(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="locomo10.json, or one of LongMemEval's files.")],
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the first N questions.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score the engine on LoCoMo or LongMemEval.

    It reports how much of each question's evidence is found. With MGE_LLM_BASE_URL, that model also judges the answers.
    The conversations go to users of their own, who are erased afterwards. A killed run leaves one, named eval-NUMBER.

    recall@10 and recall@30 are the share of a question's evidence turns in the top 10 or 30 of a search. For
    LongMemEval's knowledge-update only the newest turn is evidence. abstained is how often the answer was "I don't
    know", which is right only for the unanswerable questions: LoCoMo's category 5, and LongMemEval's ids that end in
    _abs. accuracy comes from our own prompts and from one model that answers and judges, so it is not the figure that
    others publish.

    The first N questions are not a fair sample. Without --limit, LongMemEval's S and M files take hours or days.
    """
    from memgraph_engine.adapters.evaluation.benchmark_file import BenchmarkFile
    from memgraph_engine.adapters.evaluation.running import Evaluation

    file = BenchmarkFile(path, limit)
    with open_memory() as memory:
        sent = " Every turn goes to the language model, which extracts, answers and judges." if memory.llm else ""
        note(dim(f"Asking {counted(file.questions, 'question')} of {file.benchmark}.{sent}"))
        with progress("Questions", file.questions) as advance:
            report = Evaluation(memory, warn).run(file, advance)
    show(report, as_json, _describe)


def _describe(report: "Report") -> None:
    judged = any(one["correct"] is not None for one in report["results"])
    columns = _COLUMNS if judged else _COLUMNS[:-1]
    rows = [*report["categories"].items(), ("all answerable", report["answerable"])]
    width = max(len(name) for name, _ in rows)
    say(bold(report["benchmark"].ljust(width) + "".join(f"{column:>11}" for column in columns)))
    for name, summary in rows:
        say(name.ljust(width), *(f"{cell:>11}" for cell in _cells(summary)[: len(columns)]))
    if not judged:
        note(dim("Recall is of evidence turns, not the accuracy that others publish. That needs MGE_LLM_BASE_URL."))


def _cells(summary: "Summary") -> list[str]:
    shares = (summary["recall_at_10"], summary["recall_at_30"], summary["abstained"], summary["accuracy"])
    return [f"{summary['questions']:,}", *("-" if share is None else f"{share:.3f}" for share in shares)]
