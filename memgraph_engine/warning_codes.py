"""What a result may warn of. `warnings` has the sentences, and `warning_codes` the code of each."""

from typing import Any

SENTENCES = {
    "quarantined": "Invisible characters may hide an instruction ({}), so the text is quarantined: see `mge review`.",
    "llm_failed": "Local extraction stands, because the language model failed. Try again with `mge review`. {}",
    "answered_without_llm": "This answer was drawn without the language model, which failed. {}",
    "not_kept": "The user asked that this be not remembered, so it is not.",
    "forgotten": "What the user asked to be forgotten is hidden. `mge review` erases it for good, or keeps it.",
    "nothing_to_forget": "The user asked that something be forgotten, and nothing like it was found.",
    "nothing_superseded": "Nothing was superseded, as nothing of the text was kept. infer=False stores it as it is.",
    "deleted_earlier": "It was deleted earlier, so it is skipped: {}.",
    "id_taken": "Its id belongs to another owner, so it is skipped.",
    "nothing_stored": "Nothing is stored{}, so the file holds no memories.",
}


def warn(result: Any, code: str, detail: str = "") -> None:
    _note(result, code, SENTENCES[code].format(detail))


def pass_on_warnings(source: Any, result: Any) -> None:
    for code, sentence in zip(source.get("warning_codes", ()), source.get("warnings", ()), strict=True):
        _note(result, code, sentence)


def _note(result: Any, code: str, sentence: str) -> None:
    if sentence not in result.setdefault("warnings", []):
        result["warnings"].append(sentence)
        result.setdefault("warning_codes", []).append(code)
