"""The explorer's demo: the story of `mge demo`, in a life that is full enough to have communities."""

import threading
from typing import TYPE_CHECKING

from memgraph_engine.adapters.cli.demo_story import STORY, Told

if TYPE_CHECKING:
    from memgraph_engine import Memory

USER_ID = "demo"
QUESTIONS = ("Where do I live?", "In which city does my sister's partner work?", "Where do I work?")
TASKS = tuple(task for scene in STORY for task in scene.tasks)

_REST_OF_THE_LIFE = (
    Told("2021-02-14", "I live in Lisbon."),
    Told("2021-03-08", "I work at Fable Press."),
    Told("2021-06-19", "I like climbing."),
    Told("2021-09-01", "I speak Portuguese."),
    Told("2022-01-23", "My friend is Priya."),
    Told("2022-02-06", "Priya lives in Edinburgh."),
    Told("2022-08-30", "I like jazz."),
    Told("2023-02-11", "Priya works at Heron Bank."),
    Told("2023-04-20", "I moved to Berlin in April 2023."),
    Told("2023-10-07", "I have a cat named Miso."),
    Told("2023-11-12", "Priya's husband is Callum."),
    Told("2024-01-09", "I speak German."),
    Told("2024-07-15", "My manager is Jonas."),
    Told("2024-07-29", "Jonas works at Southwind."),
    Told("2024-09-02", "I work on Atlas."),
    Told("2024-09-09", "Atlas uses Postgres."),
    Told("2024-10-14", "Atlas is written in Rust."),
    Told("2024-12-02", "Mei works on Atlas."),
    Told("2025-03-17", "Mei lives in Hamburg."),
    Told("2025-05-05", "Atlas uses Kafka."),
    Told("2025-09-14", "I moved to Amsterdam in September 2025."),
)

_loading = threading.Lock()


def load(memory: "Memory") -> None:
    """It adds nothing if the user has memories, so a second click, or a real user of that name, comes to no harm."""
    lines = sorted([*(line for scene in STORY for line in scene.told), *_REST_OF_THE_LIFE])
    with _loading:
        if not memory.get_all(user_id=USER_ID, top_k=1, include_history=True, show_expired=True)["results"]:
            # Where there is a language model it is taken word for word, so that the model is not called.
            infer = memory.llm is None
            memory.add_many(
                {"messages": text, "timestamp": on, "user_id": USER_ID, "infer": infer} for on, text in lines
            )
            memory.consolidate(user_id=USER_ID)
