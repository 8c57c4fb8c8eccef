import random

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.words import name_key
from memgraph_engine.understanding.known_claims import MAX_KNOWN, KnownClaim, KnownClaims

NAMES = ("Ana", "ana", "Ana Lee", "the Acme", "Acme", "Oslo", "green tea", "tea")
PREDICATES = ("likes", "lives_in")


def told(subject, predicate, value, at=0, stance=Stance.HOLDS):
    return KnownClaim(Claim(subject, predicate, value, stance), "", at)


def test_look_ups_agree_with_a_scan_after_any_additions_and_endings():
    chance, index, kept = random.Random(0), KnownClaims(), []
    for step in range(400):
        subject, predicate, value = chance.choice(NAMES), chance.choice(PREDICATES), chance.choice(NAMES)
        in_slot = [k for k in kept if (name_key(k.claim.subject), k.claim.predicate) == (name_key(subject), predicate)]
        assert index.of(subject, predicate) == in_slot
        assert index.with_value(value) == [k for k in kept if k.claim.object == value]
        assert index.naming(value) == [
            k for k in kept if name_key(value) in (name_key(k.claim.subject), name_key(k.claim.object))
        ]
        if (how := chance.choice(("only", "sparing", None, None, None))) is None:
            kept.append(told(subject, predicate, value, step))
            index.add(kept[-1])
        else:
            index.end(subject, predicate, **{how: value})
            ended = [k for k in in_slot if (name_key(k.claim.object) == name_key(value)) == (how == "only")]
            kept = [k for k in kept if k not in ended]
        assert list(index) == kept


def test_only_the_latest_affirmed_values_are_kept():
    index = KnownClaims(told("Ana", "likes", f"thing {number}") for number in range(MAX_KNOWN + 1))
    index.add(told("Ana", "likes", "rain", stance=Stance.PLANNED))
    assert len(index.of("Ana")) == MAX_KNOWN
    assert index.with_value("thing 0") == index.with_value("rain") == []
    assert index.with_value(f"thing {MAX_KNOWN}")
