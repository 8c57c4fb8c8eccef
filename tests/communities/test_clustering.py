import random

import networkx as nx
import pytest

from memgraph_engine.communities import refreshing
from memgraph_engine.communities.louvain import louvain
from memgraph_engine.store.queries import query
from tests.communities.life import LIFE, clique, groups, holding, store, tell


@pytest.mark.parametrize("source", [nx.karate_club_graph, nx.les_miserables_graph])
def test_modularity_is_that_of_plain_louvain_in_any_order(memory, user, source):
    graph = nx.Graph((f"N{one}", f"N{other}") for one, other in source().edges)
    claims = [(one, "knows", other) for one, other in graph.edges]
    tell(memory, user, claims)
    tell(memory, f"{user}-2", random.Random(1).sample(claims, len(claims)))
    before = memory.communities(user_id=user)

    assert store(memory, user)
    assert store(memory, user, full=True) == []
    assert memory.communities(user_id=user) == before
    assert groups(memory.communities(user_id=f"{user}-2")) == groups(before)
    plain = max(nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=n)) for n in range(10))
    assert nx.community.modularity(graph, groups(before)) >= 0.97 * plain


def test_a_large_graph_is_shrunk_first_at_little_cost():
    graph = nx.relaxed_caveman_graph(250, 10, 0.3, seed=1)
    edges = {(min(pair), max(pair)): 1.0 for pair in graph.edges if pair[0] != pair[1]}
    graph = nx.Graph(list(edges))
    assert len(edges) > 10_000
    found = louvain(edges)
    assert louvain(dict(reversed(edges.items()))) == found
    plain = nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=0))
    assert nx.community.modularity(graph, found) >= 0.97 * plain


def test_what_hangs_on_the_owner_forms_themes_before_any_run(memory, user):
    tell(memory, user, LIFE)
    found = memory.communities(user_id=user)
    assert {community["name"].partition(",")[0]: set(community["entities"]) for community in found["results"]} == {
        "Family: Ana": {"Ana", "Maria", "Rui", "Oslo"},
        "Work: Acme": {"Acme", "Priya", "Tom"},
        "Projects: Atlas": {"Atlas", "Postgres", "Rust"},
        "Projects: Borealis": {"Borealis", "Redis"},
        "Tools: Helix": {"Helix", "ThinkPad"},
    }
    assert all(name in holding(found, "Ana")["summary"] for name in ("Ana", "Maria", "Rui", "Oslo"))
    assert memory.communities(user_id=user, top_k=1) == {"results": found["results"][:1], "total": 5}
    assert memory.communities(user_id=f"{user}-nobody") == {"results": [], "total": 0}
    assert store(memory, f"{user}-nobody") == []


def test_the_owner_pulls_nothing_together_and_the_pasteable_queries_agree(memory, user, cypher):
    circles = [[f"{letter}{number}" for number in range(4)] for letter in "PQR"]
    claims = [claim for names in circles for claim in (*clique(*names), *(("me", "colleague", n) for n in names))]
    tell(memory, user, [*claims, ("P0", "knows", "Q0")])
    store(memory, user)
    found = memory.communities(user_id=user)
    assert groups(found) == set(map(frozenset, circles))
    p, q, r = (holding(found, names[0]) for names in circles)
    assert (p["related"], q["related"], r["related"]) == ([q["id"]], [p["id"]], [])

    owner = f"user:{user}"
    assert sorted(row["members"] for row in cypher(query("members_by_community"), owner=owner)) == circles
    (bridge,) = cypher(query("bridges_between_communities"), owner=owner)
    assert (bridge["source"], bridge["target"], bridge["subject"]) == (p["id"], q["id"], "P0")
    central = {row["community"]: row["central"][0] for row in cypher(query("central_entities"), owner=owner)}
    assert central[q["id"]] == {"name": "Q0", "degree": 5}


@pytest.mark.parametrize("incremental", [False, True])
def test_ids_last_and_new_entities_join_between_runs(memory, user, monkeypatch, incremental):
    if incremental:
        monkeypatch.setattr(refreshing, "_ALWAYS_REDRAWN", 0)
        monkeypatch.setattr(refreshing, "_GROWTH_BEFORE_REDRAWING", 2)
        monkeypatch.setattr(refreshing, "redrawn", _only_once(refreshing.redrawn))
    tell(memory, user, LIFE)
    assert len(store(memory, user)) == 5
    before = memory.communities(user_id=user)
    tell(memory, user, [("Atlas", "deployed_on", "Fly"), ("me", "father", "Jorge"), *clique("X1", "X2", "X3")])

    between = memory.communities(user_id=user)
    assert holding(between, "Fly")["id"] == holding(before, "Atlas")["id"]
    assert holding(between, "Jorge")["id"] == holding(before, "Ana")["id"]
    planned = store(memory, user, dry_run=True)
    assert {(change["action"], change["community"], change["joined"]) for change in planned} == {
        ("community_changed", holding(before, "Atlas")["id"], 1),
        ("community_changed", holding(before, "Ana")["id"], 1),
        ("community_formed", holding(between, "X1")["id"], 3),
    }
    assert store(memory, user) == planned
    assert store(memory, user) == []
    assert memory.communities(user_id=user) == between


def _only_once(function):
    left = [function]
    return lambda *arguments: left.pop()(*arguments)


def test_a_run_that_is_cut_off_is_finished_by_the_next(memory, user, monkeypatch):
    tell(memory, user, LIFE)
    expected = groups(memory.communities(user_id=user))
    with monkeypatch.context() as patch:
        patch.setattr(refreshing, "_MOVES_PER_TRANSACTION", 5)
        patch.setattr(refreshing, "_move", _failing_after_one())
        with pytest.raises(KeyboardInterrupt):
            store(memory, user)
    assert set().union(*groups(memory.communities(user_id=user))) == set().union(*expected)
    assert sum(change["joined"] for change in store(memory, user)) == 14 - 5
    assert groups(memory.communities(user_id=user)) == expected


def _failing_after_one():
    left = [refreshing._move]

    def move(*arguments, **options):
        if not left:
            raise KeyboardInterrupt
        left.pop()(*arguments, **options)

    return move


def test_merged_entities_are_one_member_and_leave_no_empty_community(memory, user, cypher):
    tell(memory, user, [*clique("Ana", "Bo", "Cy"), ("me", "likes", "Annie")])
    store(memory, user)
    memory.merge_entities("Ana", "Annie", user_id=user)
    assert groups(memory.communities(user_id=user)) == {frozenset({"Ana", "Bo", "Cy"})}
    assert [change["action"] for change in store(memory, user)] == ["community_dissolved"]
    assert len(cypher("MATCH (c:MemCommunity {owner: $owner}) RETURN c.uid", owner=f"user:{user}")) == 1
