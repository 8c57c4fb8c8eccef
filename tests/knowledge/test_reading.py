"""Files, sections and glossaries. None of it needs Neo4j."""

import pytest

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.knowledge import files, sections
from memgraph_engine.knowledge.glossary import read_terms

MENU = "# Café\n\nThe “crème” costs 5 €.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    (tmp_path / "menu.md").write_bytes(MENU.replace("\n", line_end).encode(encoding))
    assert files.read_text(tmp_path / "menu.md") == MENU


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "# Urlop\n\nPracownik ma prawo do 26 dni urlopu. Wniosek składa się w piątek u księgowej.\n"),
        ("cp1250", "Kancelář je v Plzni, klíče má paní Dvořáková.\n"),
        ("cp1251", "# Отпуск\n\nЗаявление подают в пятницу.\n"),
        ("cp1251", "Plain words come first.\n" * 9000 + "Заявление подают в пятницу.\n" * 20),
        ("cp932", "私は東京に住んでいます。\n"),
        ("utf-8", "\x1b[1mGrüße\x1b[0m\n"),
    ],
    ids=["polish", "czech", "russian", "late", "japanese", "colours"],
)
def test_a_code_page_is_told_by_its_letters(tmp_path, encoding, text):
    (tmp_path / "notes.md").write_bytes(text.encode(encoding))
    assert files.read_text(tmp_path / "notes.md") == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("A naïve café in Århus".encode("cp1252"), "too few accented letters"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not text"),
        (b"%PDF-1.7\n", "is a PDF"),
        (MENU.encode() + b"\xe9", "is not text"),
        (b"x" * (files.MAX_FILE_BYTES + 1), "larger than 2,000,000 bytes"),
    ],
    ids=["ambiguous", "image", "pdf", "damaged", "large"],
)
def test_other_files_are_refused(tmp_path, content, cause):
    (tmp_path / "notes.md").write_bytes(content)
    with pytest.raises(InvalidInputError, match=rf"notes\.md .*{cause}"):
        files.read_text(tmp_path / "notes.md")


def test_a_no_break_space_is_a_space():
    assert list(sections.split(files.plain_lines("#\xa0Title\nSome\xa0words."))) == [("Title", "Some words.")]


def test_parts_carry_their_headings_and_code_is_not_split():
    text = "---\ntitle: Ops\n---\nIntro.\n\nGuide\n=====\n## Run\n```sh\n# no heading\n```\n### Fast\nGo.\n## Stop ##\n"
    assert list(sections.split(text)) == [
        ("", "title: Ops"),
        ("", "Intro."),
        ("Guide > Run", "```sh\n# no heading\n```"),
        ("Guide > Run > Fast", "Go."),
        ("Guide > Stop", ""),
    ]


@pytest.mark.parametrize(
    "body",
    ["A line of a paragraph.\n\n" * 200, "One long sentence after another. " * 200, "東京は大きい" * 300, "x" * 5000],
    ids=["paragraphs", "sentences", "unspaced", "unbroken"],
)
def test_a_long_section_is_cut_to_fit_and_loses_nothing(body):
    parts = list(sections.split(f"# Title\n{body}"))
    assert {part.heading for part in parts} == {"Title"}
    assert max(len(part.text) for part in parts) < 1200
    assert "".join("".join(part.body for part in parts).split()) == "".join(body.split())


@pytest.mark.parametrize(
    "text",
    [
        "terms:\n  - name: NO\n    definition: Norway\n    synonyms: [1.10]\n",
        "terms:\n  NO:\n    definition: >\n      Norway\n    synonyms: 1.10\n    columns:\n",
        '[{"name": "NO", "definition": "Norway", "synonyms": ["1.10"]}]',
    ],
)
def test_terms_are_read_as_typed(tmp_path, text):
    (tmp_path / "terms.yaml").write_text(text)
    assert read_terms(tmp_path / "terms.yaml") == [("NO", "Norway", ["1.10"], [])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("terms:\n  - name: A\n   definition: b\n", "line 3: not YAML"),
        ("terms:\n\t- name: A\n", "line 2: not YAML"),
        ("terms:\n  - name: A\n    defintion: b\n", "line 3: unknown field 'defintion'"),
        ("terms:\n  - definition: b\n", "line 2: this term has no name"),
        ("terms:\n  A: one\n  a: two\n", "line 3: the term 'a' is defined twice"),
        ("terms:\n  - name: [A]\n", "line 2: a name must be text"),
        ("terms:\n  - name: A\n", "line 2: the term 'A' needs a definition"),
        ("terms:\n", "line 1: expected a list of terms"),
        ("# nothing\n", "is empty"),
    ],
)
def test_a_broken_glossary_names_the_line(tmp_path, text, cause):
    (tmp_path / "terms.yaml").write_text(text)
    with pytest.raises(InvalidInputError, match=cause):
        read_terms(tmp_path / "terms.yaml")
