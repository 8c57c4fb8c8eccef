from datetime import date, timedelta

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from memgraph_engine.reading.dates import find_dates
from memgraph_engine.rules.instants import DAY, OPEN_END, UNKNOWN_START, parse_instant, to_datetime

TODAY = parse_instant("2024-07-17T15:30:00", "today")  # A Wednesday.


def described(text, **options):
    """Each mention as (phrase, relation, first day, last day)."""
    return [
        (text[slice(*m.span)], m.relation, str(to_datetime(m.start).date()), str(to_datetime(m.end - 1).date()))
        for m in find_dates(text, TODAY, **options)
    ]


def expected(marked, relation, days):
    first, _, last = days.partition(" ")
    return [(marked[marked.index("[") + 1 : marked.index("]")], relation, first, last or first)]


def unmarked(marked):
    return marked.replace("[", "").replace("]", "")


@pytest.mark.parametrize(
    ("marked", "relation", "days"),
    [
        ("I quit [two weeks ago].", "in", "2024-07-03"),
        ("We met [last Saturday]", "in", "2024-07-13"),
        ("[last Wednesday]", "in", "2024-07-10"),
        ("started at a print shop [on Monday]", "in", "2024-07-15"),
        ("started [monday]", "in", "2024-07-15"),
        ("[next Friday]", "in", "2024-07-19"),
        ("[YESTERDAY]", "in", "2024-07-16"),
        ("[the day before yesterday]", "in", "2024-07-15"),
        ("vegan [since June]", "since", "2024-06-01 2024-06-30"),
        ("İ switched [in March 2024].", "in", "2024-03-01 2024-03-31"),
        ("[in may] we left", "in", "2024-05-01 2024-05-31"),
        ("[last July]", "in", "2023-07-01 2023-07-31"),
        ("born [August 19th, 1992]", "in", "1992-08-19"),
        ("[on 7 May, 2023]", "in", "2023-05-07"),
        ("[on Monday, 8 May 2023]", "in", "2023-05-08"),
        ("[on Feb. 29]", "in", "2024-02-29"),
        ("[on May 3], 200 people came", "in", "2024-05-03"),
        ("[In 2019] Ana left", "in", "2019-01-01 2019-12-31"),
        ("[last week]", "in", "2024-07-08 2024-07-14"),
        ("[last month]", "in", "2024-06-01 2024-06-30"),
        ("[next year]", "in", "2025-01-01 2025-12-31"),
        ("[2024-03-15]", "in", "2024-03-15"),
        ("[on 15/03/2024]", "in", "2024-03-15"),
        ("[on 3/15/2024]", "in", "2024-03-15"),
        ("Where was he [in Jul 1941]?", "in", "1941-07-01 1941-07-31"),
        ("Who led it [from 1941 to 1942]?", "in", "1941-01-01 1942-12-31"),
        ("Who ruled [from 1402 to 1413]?", "in", "1402-01-01 1413-12-31"),
        ("[between Mar 1990 and 1993]", "in", "1990-03-01 1993-12-31"),
        ("[before 2010]", "before", "2010-01-01 2010-12-31"),
        ("[after Oct 1850]", "after", "1850-10-01 1850-10-31"),
        ("[until 2022]", "until", "2022-01-01 2022-12-31"),
        ("[last spring]", "in", "2024-03-01 2024-05-31"),
        ("[last summer]", "in", "2023-06-01 2023-08-31"),
        ("[last winter]", "in", "2023-12-01 2024-02-29"),
        ("[in the summer of 2019]", "in", "2019-06-01 2019-08-31"),
        ("[the early 1990s]", "in", "1990-01-01 1994-12-31"),
        ("[in late 1990s]", "in", "1995-01-01 1999-12-31"),
    ],
)
def test_reads(marked, relation, days):
    assert described(unmarked(marked)) == expected(marked, relation, days)


@pytest.mark.parametrize(
    "text",
    [
        "I drive a 2012 Corolla",
        "parts from 2012 Corollas",
        "rent is 3400 zł",
        "it listens on port 8080",
        "it runs on 8080",
        "I'm rated 1200",
        "between 200 and 300",
        "say it in 2000 words",
        "a total of 2000",
        "I may go, and this may help",
        "those 5 may fail",
        "we march 10 miles",
        "I sat in the sun, where I last sat",
        "in May's car",
        "at 10:30, by 5pm, from 9 to 5, at 1900, until 17:00",
        "on the 3rd floor",
        "in my late 20s",
        "every Monday, and on Tuesdays",
        "my last year at school",
        "1000s of them",
        "I lived there for three years",
        "I built it in two weeks",
        "a service in Spring Boot",
        "logs/2024-03-15/out.txt",
        "CVE-2021-44228",
        "on 30 February 2023",
        "2023-02-30",
        "03/04/2024",
        "in 300 BC",
        "",
    ],
)
def test_leaves_alone(text):
    assert described(text) == []


@pytest.mark.parametrize(
    ("text", "prefer", "first"),
    [
        ("on Friday", "past", "2024-07-12"),
        ("on Friday", "future", "2024-07-19"),
        ("this Friday", "future", "2024-07-19"),
        ("in March", "future", "2025-03-01"),
        ("on 29 February", "future", "2028-02-29"),
        ("since March", "future", "2024-03-01"),
        ("in two weeks", "future", "2024-07-31"),
    ],
)
def test_prefer_settles_what_the_text_leaves_open(text, prefer, first):
    assert [found[2] for found in described(text, prefer=prefer)] == [first]


def test_separate_dates_stay_separate():
    assert [found[0] for found in described("in 2019 and in 2021")] == ["in 2019", "in 2021"]


def test_only_rough_distances_have_slack():
    assert [m.slack // DAY for m in find_dates("2 days ago, 2 weeks ago, in June", TODAY)] == [0, 2, 0]


@seed(1)
@settings(max_examples=150, deadline=None, database=None)
@given(
    st.dates(min_value=date(1000, 1, 1), max_value=date(2099, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y"]),
)
def test_any_written_day_is_read_back(day, layout):
    (mention,) = find_dates(f"It happened on {day.strftime(layout)}.", TODAY)
    assert to_datetime(mention.start).date() == day
    assert timedelta(microseconds=mention.end - mention.start) == timedelta(days=1)


PIECES = st.sampled_from(
    "in on since from to between and the of last next this every early late end first week weekend month year years "  # noqa: SIM905
    "half a ago for now may Feb december friday sat winter 0 00 1 29 31st 0000 0001 1990s 2024 9999 '99 q4 century "
    "2024-02-30 9999-12-31 - , . ٣ İ".split()
)


@seed(2)
@settings(max_examples=600, deadline=None, database=None)
@given(
    st.lists(PIECES | st.text(max_size=3), max_size=12).map(" ".join),
    st.sampled_from([TODAY, UNKNOWN_START, OPEN_END]),
    st.sampled_from(["past", "future"]),
)
def test_any_text_gives_ordered_mentions_and_no_error(text, today, prefer):
    reached = 0
    for mention in find_dates(text, today, prefer=prefer):
        assert mention.start < mention.end
        assert reached <= mention.span[0] < mention.span[1] <= len(text)
        reached = mention.span[1]
