"""Each query in cypher/explore/, through the console's read-only call."""

import json
import re
import uuid
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from memgraph_engine.adapters.explorer import neo4j_browser
from memgraph_engine.adapters.explorer.ready_queries import FOLDER, browser_style, ready_queries
from tests.explorer.life import tell_life

QUERIES = {query["name"]: query for query in ready_queries()}
ALWAYS = {"Ana", "Lumen Labs"}
FOUND = {
    "now": ALWAYS | {"Berlin", "Braga", "Faro"},
    "as_of": ALWAYS | {"Lisbon"},
    "as_known_then": ALWAYS | {"Lisbon", "Braga"},
    "paths": ALWAYS,
    "communities": {"Ana", "Lumen Labs", "Lisbon", "Berlin", "Braga", "Faro"},
    "conflicts": {"Ana", "Braga", "Faro"},
    "changes": {"Berlin", "Lisbon"},
    "provenance": {"Ana", "Faro"},
}


@pytest.fixture(scope="module")
def parameters(memory):
    user = f"u-{uuid.uuid4().hex[:10]}"
    tell_life(memory, user)
    memory.consolidate(user_id=user)
    times = {"as_of": "2021-12-31", "known_at": "2022-02-15T00:00:00+00:00"}
    return {"owner": f"user:{user}", **times, "start": "user", "end": "lumen labs", "words": "faro"}


def nodes(rows):
    values = [value for row in rows for value in row.values()]
    return [node for value in values for node in value.get("nodes", [value]) if "labels" in node]


def test_every_file_is_offered_and_checked():
    files = {file.name.removesuffix(".cypher") for file in FOLDER.iterdir() if file.name.endswith(".cypher")}
    assert files - {"free_query"} == QUERIES.keys() == FOUND.keys()


@pytest.mark.parametrize("name", QUERIES)
def test_a_query_finds_what_it_says_and_the_style_captions_it(memory, parameters, name):
    query = QUERIES[name]
    found = nodes(memory.query(query["cypher"], {key: parameters[key] for key in query["parameters"]})["results"])
    captions = dict(re.findall(r"node\.(\w+) \{[^}]*caption: '\{(\w+)\}'", browser_style()))
    captioned = [node for node in found if node["labels"] != ["MemCommunity"]]
    words = " ".join(node["properties"][captions[node["labels"][0]]] for node in captioned)
    assert {name for name in FOUND["communities"] if name in words} == FOUND[name]
    assert {node["properties"]["owner"] for node in found} == {parameters["owner"]}


def test_neo4j_browser_is_given_the_style_and_every_parameter():
    link = neo4j_browser.link("http://127.0.0.1:1", "bolt://127.0.0.1:2", "neo4j")
    given = parse_qs(urlsplit(unquote(link)).query)  # Twice, as the Browser does.
    assert given["dbms"] == ["bolt://neo4j@127.0.0.1:2"]
    assert json.loads(given["arg"][0].removeprefix(":style "))["relationship.RELATES"]["caption"] == "{predicate}"
    command = neo4j_browser.parameters_command('user:a"b')
    assert r'owner: "user:a\"b"' in command
    assert set(re.findall(r"(\w+): ", command)) == {name for one in QUERIES.values() for name in one["parameters"]}
