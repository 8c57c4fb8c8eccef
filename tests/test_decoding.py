"""Whatever is guessed of other encodings, UTF-8 must never be."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from memgraph_engine.decoding import decoded

PIECES = st.sampled_from([" ", "\n", "plain words ", "é", "€"]) | st.characters(categories=["L", "N", "P", "S"])


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(PIECES).map("".join))
def test_utf8_reads_as_itself(text):
    assert decoded(text.encode(), "The file") == text


@pytest.mark.parametrize("lead", ["", "a", "ab"])
@pytest.mark.parametrize("body", ["東京" * 60_000, "x" * 99_998 + "東京" * 9], ids=["unspaced", "late"])
def test_a_long_line_is_not_cut_inside_a_letter(lead, body):
    assert decoded((lead + body).encode(), "The file") == lead + body
