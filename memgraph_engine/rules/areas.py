"""Areas of life. They group what is tied to the owner and to little else, and are what a broad question names."""

from dataclasses import dataclass

from memgraph_engine.rules.ontology import Ontology


@dataclass(frozen=True, slots=True)
class Area:
    name: str
    predicates: tuple[str, ...]
    """Each stands for those below it in the ontology too, unless another area names a nearer one."""
    wordings: tuple[str, ...]
    """What follows "tell me about my"."""
    is_one_thing: bool = False
    """A person has one family, but their projects are separate things."""


OTHER = Area("other", (), ())
AREAS = (
    Area("family", ("relative",), ("family", "relatives", "family members", "family life"), is_one_thing=True),
    Area(
        "work",
        ("works_at", "works_in", "team", "occupation", "colleague", "manager", "manages", "client", "founded"),
        ("work", "job", "career", "work life", "working life"),
        is_one_thing=True,
    ),
    Area("projects", ("works_on",), ("projects", "side projects", "current projects")),
    Area("tools", ("depends_on",), ("tools", "setup", "stack", "tech stack", "devices", "gear")),
    Area("people", ("knows",), ("friends", "contacts", "social life", "social circle")),
    Area(
        "health",
        ("health", "doctor", "dentist", "therapist", "physio"),
        ("health", "medical history"),
        is_one_thing=True,
    ),
    Area(
        "home",
        ("lives_in", "address", "housemate", "neighbour", "landlord"),
        ("home", "household", "home life"),
        is_one_thing=True,
    ),
    Area("pets", ("pet", "vet"), ("pets", "animals"), is_one_thing=True),
    Area("studies", ("studies", "studies_at", "advisor"), ("studies", "education"), is_one_thing=True),
    Area("interests", ("likes", "dislikes", "club", "gym"), ("interests", "hobbies", "tastes", "preferences")),
    Area("travel", ("visited",), ("travel", "travels", "trips")),
    Area("belongings", ("owns",), ("belongings", "possessions")),
    Area("background", ("name", "comes_from", "speaks"), ("background",)),
)

_BY_PREDICATE = {predicate: area for area in AREAS for predicate in area.predicates}


def area_of(relation: str, ontology: Ontology) -> Area:
    lineage = (relation, *ontology.ancestors(relation))
    return next((_BY_PREDICATE[predicate] for predicate in lineage if predicate in _BY_PREDICATE), OTHER)
