"""The options by which a user lets a language model read for them. Without one, no tokens are spent."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli.output import note
from memgraph_engine.errors import InvalidInputError

if TYPE_CHECKING:
    from memgraph_engine import Settings

ModelName = Annotated[
    str | None, typer.Option("--model", metavar="NAME", help="Also have this model, at MGE_LLM_BASE_URL, read them.")
]
HostModel = Annotated[
    bool | None,
    typer.Option(
        "--host-model/--no-host-model", help="Let its own model read conversations, for your tokens. Default: ask."
    ),
]

COST = "about 5 calls and 16,000 tokens for 100 messages"


def settings_with(model: str | None) -> "Settings":
    from memgraph_engine import Settings

    if not model:
        return Settings(llm_base_url=None, llm_api_key=None, llm_model=None)
    return checked_for_model(Settings(llm_model=model))


def checked_for_model(settings: "Settings") -> "Settings":
    if not settings.llm_base_url:
        raise InvalidInputError("--model needs MGE_LLM_BASE_URL, the address of an OpenAI-compatible server.")
    return settings


def ask_for_host_model(host: str, *, yes: bool) -> bool:
    """`--yes` alone agrees only to the install."""
    note(f"{host}'s own model can read your conversations in the background, which makes the memory better.")
    note(f"That takes {COST}, on your {host} login.")
    if yes or not (sys.stdin and sys.stdin.isatty()):
        note("It is off. To turn it on, run this again with --host-model.")
        return False
    return typer.confirm("Turn that on?", default=False, err=True)
