"""One person's memory, and short ways to write and read graphs."""

from memgraph_engine.communities import refresh

LIFE = [
    ("me", "sister", "Ana"),
    ("me", "mother", "Maria"),
    ("me", "brother", "Rui"),
    ("Ana", "lives_in", "Oslo"),
    ("me", "works_at", "Acme"),
    ("me", "manager", "Priya"),
    ("Priya", "works_at", "Acme"),
    ("me", "colleague", "Tom"),
    ("me", "works_on", "Atlas"),
    ("Atlas", "database", "Postgres"),
    ("Atlas", "written_in", "Rust"),
    ("me", "works_on", "Borealis"),
    ("Borealis", "cache", "Redis"),
    ("me", "editor", "Helix"),
    ("me", "laptop", "ThinkPad"),
]


def tell(memory, user, claims, **arguments):
    """Gives each claim's memory id."""
    calls = [{"subject": s, "predicate": p, "object": o, "user_id": user, **arguments} for s, p, o in claims]
    return {claim: one["results"][0]["id"] for claim, one in zip(claims, memory.add_facts(calls), strict=True)}


def clique(*names):
    return [(one, "knows", other) for place, one in enumerate(names) for other in names[place + 1 :]]


def store(memory, user, **options):
    return refresh(memory._engine, f"user:{user}", **options)


def groups(result):
    return {frozenset(community["entities"]) for community in result["results"]}


def holding(result, name):
    (community,) = (community for community in result["results"] if name in community["entities"])
    return community
