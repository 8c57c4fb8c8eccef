"""Strategies that spoil a good sample in one or two places, which gets further into a parser than noise does."""

from copy import deepcopy

from hypothesis import strategies as st

_AWKWARD = [
    None,
    True,
    0,
    -1,
    2**63,
    10**30,
    1e300,
    float("nan"),
    float("inf"),
    "",
    " ",
    "*",
    "\0",
    "\ud800",
    "x" * 600,
]
_AWKWARD += [
    "0001-01-01T00:00:00+14:00",
    "9999-12-31T23:59:59.999999",
    "9999-12-31",
    "31/12/99",
    "1/2/2024",
    "٢٠٢٤",
    "²",
]
scalars = st.sampled_from(_AWKWARD) | st.text(max_size=6)
_MARKS = [
    b'"',
    b"'",
    b"\\",
    b"\\ud800",
    b"{",
    b"}",
    b"[",
    b"]",
    b",",
    b";",
    b":",
    b"\n",
    b"\r",
    b"\0",
    b"\xff",
    b"---\n",
]
_MARKS += [b"1e999", b"9" * 5000, b"[" * 2000, b"\xef\xbb\xbf", b"x" * 25_000]


def values(keys):
    keys = st.sampled_from(keys)
    return st.recursive(
        scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3), max_leaves=5
    )


def _places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


@st.composite
def with_other_values(draw, sample, keys):
    """Values are replaced or removed, and some of `keys` added."""
    sample = deepcopy(sample)
    for _ in range(draw(st.integers(1, 4))):
        if places := list(_places(sample)):
            parent, key = places[draw(st.integers(0, len(places) - 1))]
            action = draw(st.sampled_from(["replace", "replace", "add", "add", "remove"]))
            if action == "remove":
                del parent[key]
            else:
                added = action == "add" and isinstance(parent, dict)
                parent[draw(st.sampled_from(keys)) if added else key] = draw(scalars | values(keys))
    return sample


@st.composite
def with_other_bytes(draw, content):
    for _ in range(draw(st.integers(1, 2))):
        start = draw(st.integers(0, len(content)))
        end = start + draw(st.sampled_from([0, 1, 1, 4, len(content)]))
        content = content[:start] + draw(st.binary(max_size=2) | st.sampled_from(_MARKS)) + content[end:]
    return content
