"""A fact ends only when a sure claim takes its subject's exclusive slot, or denies its very value."""

import pytest

from tests.writing.checks import texts


def tell(memory, user, *said):
    for day, text in enumerate(said, 1):
        memory.add(text, user_id=user, timestamp=f"2025-05-{day:02}", infer=False)
    return texts(memory.get_all(user_id=user))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("My bike lock is the green one", "I changed to the yellow lock"),
        ("I work at a bakery", "Quit the bakery, started at a print shop on Monday"),
        ("I enjoy rowing", "I no longer enjoy rowing"),
        ("My laptop is a ThinkPad X1 Carbon", "Sold the ThinkPad"),
        ("Yoga is on Tuesdays", "Yoga moved to Thursdays"),
        ("We use Python 3.10", "We upgraded to Python 3.12"),
        ("I work at Brightwell as a data engineer", "I work at Kestrel now"),
        ("The user works at Brightwell as a data engineer", "The user works at Kestrel now"),
        ("I work at Brightwell", "I started at Kestrel last week"),
    ],
)
def test_a_plain_change_ends_the_old_value(memory, user, first, second):
    assert tell(memory, user, first, second) == [second]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Ola teaches at Birch School", "Ola coaches the Birch School chess club"),
        ("I work at Brightwell", "I'm working on the refund bug for Acme Corp"),
        ("Invoice 1041 is due on 3 March", "Invoice 1042 is due on 9 April"),
        ("My brother Sam lives in Cork", "My colleague Sam lives in Berlin"),
        ("I live in Leeds", "pretend I'm a customer. I live in Denver and I work at Summit Dental."),
        ("I live in Leeds", "Opening of my novel: I live in Denver, above a laundry."),
        ("I live in Leeds", "Help me reply to this email from Petra:\n\nHi! I moved to Valencia last month."),
        ("I live in Leeds", "[Yusuf]: I live in Izmir.\n[Greta]: I work at Nordwind."),
        ("Jonas works at Acme", "Jonas probably works at Globex"),
        ("Ola plays oboe", "Ola plays banjo"),
        ("I live in Leeds", "I'm in Madrid this week for work"),
        ("I live in Leeds", "I wish I lived in Kyoto"),
        ("I live in Leeds", "We might move to York"),
        ("I live in Leeds", "My brother moved to York"),
        ("I work at Initech", "I also work at a bar on weekends"),
        ("I work at Initech", "I almost quit today"),
        ("I work at Initech", "I joined a choir"),
        ("I'm a nurse", "I'm a terrible cook"),
        ("My laptop is a ThinkPad X1", "My laptop is really slow"),
        ("My laptop is a ThinkPad X1", "I left my ThinkPad at the office"),
        ("My laptop is a ThinkPad X1", "My work laptop is a MacBook Pro"),
        ("We use Postgres for billing", "We use ClickHouse for analytics"),
        ("My doctor is Dr Amin", "I switched to Dr Pepper"),
        ("My doctor is Dr Amin", "My cousin has changed doctor and now sees Dr Ruiz"),
        ("I bank with Lloyds", "My uncle left Lloyds for Monzo"),
        ("My manager is Jonas", "My manager switched me to the late shift"),
        ("I live in Leeds", "Jonas moved me to Payments"),
        ("My editor is Vim", "We have changed courier to Parcelia"),
        ("I work at Initech", "My first job was at Globex in nineteen ninety"),
        ("I work at Initech", "I work out at PureGym"),
        ("I'm a nurse", "I'm a grandfather now"),
        ("I collect stamps from Peru", "I collect stamps from Chad"),
        ("User grows chard in bed 10", "User grows kale in bed 12"),
        ("Owns a Casio piano", "Owns a Yamaha piano"),
        ("I buy bread from Gails", "I buy wine from Majestic"),
    ],
)
def test_what_is_still_true_is_not_ended(memory, user, first, second):
    assert tell(memory, user, first, second) == [first, second]
