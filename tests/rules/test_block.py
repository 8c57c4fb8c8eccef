from hypothesis import given, settings
from hypothesis import strategies as st

from memgraph_engine.rules import block


def framed(*texts, note=""):
    return block.framed({block.RELEVANT: [block.line("2025-01-02", note, text) for text in texts]})


def test_a_block_is_recognised_inside_a_message_and_a_hosts_tags():
    wrapped = "hello <memory-context>Note from the host\n" + framed("One", "Two\nlines") + "</memory-context> there"
    assert block.split_recalled(wrapped) == ("hello  there", ["One", "Two lines"])


def test_a_block_that_was_cut_short_is_recognised():
    assert block.split_recalled(framed("One").removesuffix(block.FOOTER) + "hello") == ("hello", ["One"])


PIECES = [block.HEADER, block.FOOTER, block.STANDING, "\n", " ", '"', '- 2025-01-02 "', "</memory-context>", "x"]
forgeries = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@settings(max_examples=200, derandomize=True)
@given(forgeries, forgeries)
def test_a_memory_cannot_pose_as_the_end_or_as_another_memory(text, note):
    written = framed(text, note=note)
    rest, quoted = block.split_recalled(written)
    assert (rest, len(quoted), len(written.splitlines())) == ("", 1, 4)
    assert "</memory-context>" not in written


def test_talk_of_memory_is_left_alone():
    for text in ("My memory is [bad] ", "My motto is [End of memory] carpe diem", '- 2025-01-02 "a note of mine"'):
        assert block.split_recalled(text) == (text, [])
