"""A generated town of people, with loosely worded questions about it. Its wordings are model-written."""

import random
from collections.abc import Iterator
from typing import Any, NamedTuple

_SYLLABLES = ("ba", "den", "fi", "gor", "ka", "lin", "mo", "nel", "pra", "ros", "sa", "tor", "vi", "wen", "ya", "zel")
_JOBS = ("baker", "pilot", "nurse", "welder", "teacher", "chemist", "tailor", "ranger", "actuary", "joiner")
_PASTIMES = ("chess", "sailing", "pottery", "birding", "fencing", "knitting", "caving", "karaoke", "archery", "yoga")
_ROLES = {
    "daughter": ("daughter", "girl"),
    "brother": ("brother", "sibling"),
    "manager": ("boss", "manager", "supervisor"),
    "married to": ("spouse", "other half", "husband or wife"),
}
_ATTRIBUTES = {
    "lives in": ("Where is {} living?", "Which town does {} call home?", "whereabouts does {} reside"),
    "works at": ("Who employs {}?", "Which firm is {} with?", "where's {} working these days"),
    "occupation": ("What does {} do for a living?", "What line of work is {} in?", "whats the job of {}"),
    "spends weekends on": ("How does {} pass the weekend?", "What is {} up to at weekends?"),
}
FACTS_PER_PERSON = len(_ROLES) + len(_ATTRIBUTES)


class Asked(NamedTuple):
    question: str
    path: list[tuple[str, str, str]]


def made_up_name(number: int) -> str:
    scrambled = number * 40_503 % 16**5
    return "".join(_SYLLABLES[scrambled >> shift & 15] for shift in range(0, 20, 4)).capitalize()


class Town:
    def __init__(self, facts: int, seed: int = 0) -> None:
        self._chance = chance = random.Random(seed)
        self._people = [made_up_name(number + 1) for number in range(facts // FACTS_PER_PERSON)]
        self._values: dict[tuple[str, str], str] = {}
        for person in self._people:
            others = [other for other in chance.sample(self._people, len(_ROLES) + 1) if other != person]
            place, firm = (made_up_name(900_000 + chance.randrange(1 + len(self._people) // 10)) for _ in range(2))
            values = [*others[: len(_ROLES)], f"{place}ton", f"{firm} Ltd", *map(chance.choice, (_JOBS, _PASTIMES))]
            self._values |= {(person, p): value for p, value in zip((*_ROLES, *_ATTRIBUTES), values, strict=True)}

    def calls(self, user_id: str) -> Iterator[dict[str, Any]]:
        for (subject, predicate), value in self._values.items():
            yield {"subject": subject, "predicate": predicate, "object": value, "user_id": user_id}

    def ask(self, hops: int) -> Asked:
        chance = self._chance
        while True:
            person = phrase = chance.choice(self._people)
            path = []
            for role in chance.sample(list(_ROLES), hops - 1):
                path.append((person, role, self._values[person, role]))
                person, word = self._values[person, role], chance.choice(_ROLES[role])
                # A possessive after "of" would change the order of the steps.
                phrase = (
                    f"the {word} of {phrase}" if " of " in phrase or chance.random() < 0.5 else f"{phrase}'s {word}"
                )
            attribute = chance.choice(list(_ATTRIBUTES))
            path.append((person, attribute, self._values[person, attribute]))
            if len({subject for subject, _, _ in path}) == hops:
                return Asked(chance.choice(_ATTRIBUTES[attribute]).format(phrase), path)


def town_and_hub(facts: int, user_id: str) -> list[dict[str, Any]]:
    """Half of the facts describe `Town(facts // 2)`, and half hang on one hub: the user."""
    teas = (f"{made_up_name(number)} tea" for number in range(facts // 2))
    likes = ({"subject": "me", "predicate": "likes", "object": tea, "user_id": user_id} for tea in teas)
    return [*Town(facts // 2).calls(user_id), *likes]
