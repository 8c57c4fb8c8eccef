from pathlib import Path

import pytest

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.rules.ontology import Ontology, load_ontology

BUILT_IN = load_ontology(None)


def extended(tmp_path: Path, text: str) -> Ontology:
    path = tmp_path / "ontology.toml"
    path.write_bytes(text.encode())
    return load_ontology(path)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("lives in", "lives_in"),
        ("LIVES_IN", "lives_in"),
        ("resides in", "lives_in"),
        ("Works For", "works_at"),
        ("half-owns", "half_owns"),
        ("2nd home", "2nd_home"),
        ("→", "→"),
    ],
)
def test_spellings_and_synonyms_share_one_name(written: str, name: str) -> None:
    assert BUILT_IN.canonical(written) == name


@pytest.mark.parametrize(("one", "other"), [("owns", "owned by"), ("works at", "works in"), ("lives in", "lived in")])
def test_different_relations_stay_apart(one: str, other: str) -> None:
    assert BUILT_IN.canonical(one) != BUILT_IN.canonical(other)


def test_only_known_single_valued_predicates_are_exclusive() -> None:
    assert [BUILT_IN.is_exclusive(name) for name in ("lives in", "likes", "juggles")] == [True, False, False]


def test_subsumption() -> None:
    assert all("depends_on" in BUILT_IN.ancestors(name) for name in ("uses", "deployed on", "database"))
    assert BUILT_IN.ancestors("laptop") == ["uses", "depends_on"]
    assert BUILT_IN.type_ancestors("incident") == ["event"]
    assert BUILT_IN.ancestors("juggles") == []


def test_a_users_file_adds_entries_and_extends_known_ones(tmp_path: Path) -> None:
    ontology = extended(
        tmp_path,
        '\ufeff[predicates."Moored At"]\r\nparent = "located_in"\r\nexclusive = true\r\n'
        '[predicates.works_at]\r\nexclusive = false\r\nverbs = ["moonlight at"]\r\n',
    )
    assert ontology.is_exclusive("moored at")
    assert "located_in" in ontology.ancestors("moored_at")
    assert not ontology.is_exclusive("works_at")
    assert {"work at", "moonlight at"} <= set(ontology.predicates["works_at"].wordings)
    assert load_ontology(None).is_exclusive("works_at")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[predicates.depends_on]\nparent = "laptop"', "cycle: depends_on -> laptop -> uses -> depends_on"),
        ('[types.loop]\nparent = "loop"', "types form a cycle"),
        ('[types.yacht]\nparent = "vessel"', "unknown parent 'vessel'"),
        ('[predicates.sails]\nobject_type = "vessel"', "unknown type 'vessel'"),
        ('[predicates.sails]\nexclusive = "yes"', "exclusive must be true or false"),
        ('[predicates.sails]\nverbs = "sail"', "verbs must be a list"),
        ("[predicates.sails]\nexclusiv = true", "unknown field 'exclusiv'"),
        ("[relations.sails]", "'relations' is not"),
        ("[predicates", "is not TOML"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path: Path, text: str, cause: str) -> None:
    with pytest.raises(InvalidInputError, match=cause):
        extended(tmp_path, text)


def test_a_missing_file_is_refused(tmp_path: Path) -> None:
    with pytest.raises(InvalidInputError, match="cannot be read"):
        load_ontology(tmp_path / "absent.toml")
