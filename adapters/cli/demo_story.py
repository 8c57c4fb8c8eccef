"""What the demo tells the engine, and what it then asks. The answers are not here: the engine gives them."""

from typing import NamedTuple


class Told(NamedTuple):
    on: str
    text: str


class Asked(NamedTuple):
    question: str
    as_of: str | None = None
    known_at: str | None = None


class Scene(NamedTuple):
    title: str
    told: tuple[Told, ...]
    asked: tuple[Asked, ...]
    tasks: tuple[str, ...] = ()


STORY = (
    Scene(
        "What was typed in passing, and what the agent's prompt gets months later",
        (
            Told("2025-08-04", "ugh no not the satay one, my son is allergic to peanuts. like hospital level"),
            Told("2025-08-04", "ok thx. whats 15% of 80"),
            Told("2025-09-16", "quick pasta idea pls, Jo has gone vegan so nothing with cheese"),
            Told("2025-10-02", "and stop giving me recipes in cups!! always grams"),
            Told("2025-11-20", "why is the printer making that noise"),
            Told("2026-03-02", "lol Jo gave up on being vegan, eggs and dairy are back. still no meat tho"),
        ),
        (),
        ("plan three dinners for this week",),
    ),
    Scene(
        "What is true now, and what was true then",
        (
            Told("2022-05-10", "I use a Dell XPS 13."),
            Told("2024-04-02", "I switched to a MacBook Pro in March 2024."),
        ),
        (
            Asked("Which laptop do I use?"),
            Asked("Which laptop did I use before the MacBook Pro?"),
            Asked("Which laptop do I use?", as_of="2023-06-01"),
        ),
    ),
    Scene(
        "What was believed before a correction",
        (
            Told("2024-06-03", "I work at Northwind."),
            Told("2024-06-20", "Correction: I work at Southwind."),
        ),
        (
            Asked("Where do I work?"),
            Asked("Where do I work?", known_at="2024-06-10"),
        ),
    ),
    Scene(
        "How things connect",
        (
            Told("2024-07-01", "My sister is Ana."),
            Told("2024-08-12", "Ana's partner is Rui."),
            Told("2024-09-23", "Rui works at Lumen Labs."),
            Told("2024-11-04", "Lumen Labs is based in Porto."),
        ),
        (Asked("In which city does my sister's partner work?"),),
    ),
    Scene(
        "Two things that cannot both be true",
        (
            Told("2025-01-15", "Ana moved to Braga in 2023."),
            Told("2025-02-20", "Ana moved to Faro in 2023."),
        ),
        (Asked("Where does Ana live?"),),
    ),
    Scene("What was never said", (), (Asked("Where does my brother work?"),)),
)
