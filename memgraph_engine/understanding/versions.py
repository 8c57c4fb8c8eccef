"""Claims of which version is in use: "we're on Node 20", "upgraded Django to 5.1"."""

import re

from memgraph_engine.rules.claims import Claim
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.scene import Entity
from memgraph_engine.understanding.stances import Utterance
from memgraph_engine.understanding.vocabulary import Slot

_VERSIONED = re.compile(r"([A-Za-z][\w.+#]*) (?:version )?v?\d+(?:\.\d+)*")
_NUMBER = re.compile(r"(?:version )?v?(\d+(?:\.\d+)*)")
_RUNNING = ("be", "use", "run", "target", "pin")


def version_claims(said: Utterance, subject: Entity | None) -> list[Claim]:
    scene, clause = said.scene, said.clause
    if subject is None or clause.fragment or clause.verb.split()[0] not in (*_RUNNING, *lexicon.SWITCHING):
        return []
    direct = clause.after(None)
    for each in clause.arguments:
        text = each.phrase.text
        if each.preposition == "to" and direct is not None and direct.is_name and (number := _NUMBER.fullmatch(text)):
            text = f"{direct.text} {number[1]}"
        found = _VERSIONED.fullmatch(text) if each.preposition in (None, "on", "to") else None
        if found and scene.kinds.is_a(scene.kinds.of(found[1]), "software"):
            slot = Slot(scene.vocabulary.ontology.canonical(f"{found[1]} version"), None, True)
            return said.claim(subject, slot, Entity(text, "software"))
    return []
