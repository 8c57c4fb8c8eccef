"""Lower-case text read with the names that are known: "poppy" may be a person, and "bens" Ben's."""

from collections.abc import Sequence
from dataclasses import replace

from memgraph_engine.understanding.scene import Scene
from memgraph_engine.understanding.tagging import NOMINAL, Part, Word


def with_known_names(scene: Scene, words: Sequence[Word]) -> list[Word]:
    marked: list[Word] = []
    for word, following in zip(words, [*words[1:], None], strict=False):
        owner = word.lower.removesuffix("s")
        if word.part not in (Part.NOUN, Part.NAME, Part.ADJECTIVE):
            marked.append(word)
        elif scene.is_person(word.lower):
            marked.append(replace(word, part=Part.NAME))
        elif scene.is_person(owner) or (not marked and _opens_with_a_possessive(scene, words)):
            owns = following is not None and following.part in NOMINAL
            ending = Word("'s", "'s", "be", "VBZ", Part.POSSESSIVE if owns else Part.VERB, " ")
            marked += [Word(word.text[:-1], owner, owner, "NNP", Part.NAME, ""), ending]
        else:
            marked.append(word)
    return marked


def _opens_with_a_possessive(scene: Scene, words: Sequence[Word]) -> bool:
    """As "annas bedtime is 7" does, though nobody of that name is known yet."""
    first, kinds = words[0].lower, scene.kinds
    if not first.endswith("s") or first.endswith(("ss", "is", "us", "es")) or len(first) < 4:
        return False
    if not any(word.lemma == "be" for word in words[2:4]) or words[1].part not in NOMINAL:
        return False
    name = first[:-1].title()
    if scene.dictionary.is_common(first):
        return kinds.scores(name).get("person") == 1
    return kinds.of(name) in (None, "person", "place") and kinds.of(first, sure=True) in (None, "person", "place")
