"""Other people in a message, whose changes are their own and not the speaker's."""

import re

from memgraph_engine.understanding.clauses import Clause
from memgraph_engine.understanding.phrases import Phrase
from memgraph_engine.understanding.scene import Scene
from memgraph_engine.understanding.topics import topic_words

OF_THE_SPEAKER = re.compile(r"\b(?:I|im|ive|me|my|we|us|our)\b", re.IGNORECASE)


def is_third_party(scene: Scene, phrase: Phrase, own_words: frozenset[str] = frozenset()) -> bool:
    """A relative, friend or colleague who has no part in the known claim, whose words are `own_words`."""
    if phrase.owner is not None and is_third_party(scene, phrase.owner, own_words):
        return True
    if phrase.pronoun or topic_words(f"{phrase.text} {phrase.called or ''}") & own_words:
        return False
    roles = (scene.vocabulary.slot(Phrase((word,))).predicate for word in phrase.words)
    return any(scene.vocabulary.is_under(role, "relative", "friend", "colleague", "neighbour") for role in roles)


def acts_alone(scene: Scene, clause: Clause, text: str, own_words: frozenset[str] = frozenset()) -> bool:
    """The clause's subject is somebody else, and `text` brings the speaker in only to say who: "my sister"."""
    subject = clause.subject
    if subject is None or subject.is_speaker or clause.passive:
        return False
    is_somebody = subject.determiner in ("a", "an", "some") and scene.kinds.of(subject) == "person"
    is_other = is_somebody or is_third_party(scene, subject, own_words)
    return is_other and [word.lower() for word in OF_THE_SPEAKER.findall(text)] in ([], ["my"])
