from memgraph_engine.reading.known_claims import MAX_KNOWN, KnownClaim, KnownClaims
from memgraph_engine.rules.claims import Claim, Stance


def test_only_the_latest_affirmed_values_are_kept():
    index = KnownClaims(KnownClaim(Claim("Ana", "likes", f"thing {number}"), "") for number in range(MAX_KNOWN + 1))
    index.add(KnownClaim(Claim("Ana", "likes", "rain", Stance.PLANNED), ""))
    assert [claim.object for claim in index.of("ana")] == [f"thing {number}" for number in range(MAX_KNOWN, 0, -1)]
