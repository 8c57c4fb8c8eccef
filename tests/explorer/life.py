"""A small life with a move, a correction, a chain and a conflict."""


def tell_life(memory, user):
    def fact(subject, predicate, object, on, **more):
        return {"subject": subject, "predicate": predicate, "object": object, "timestamp": on, "user_id": user, **more}

    results = memory.add_facts(
        [
            fact("me", "lives_in", "Lisbon", "2020-01-01"),
            fact("me", "sister", "Ana", "2021-01-01"),
            fact("Ana", "works_at", "Lumen Labs", "2021-06-01"),
            fact("Ana", "lives_in", "Braga", "2022-02-01", valid_from="2022"),
            fact("Ana", "lives_in", "Faro", "2022-03-01", valid_from="2022"),
            # Told two years late, so the two clocks differ.
            fact("me", "lives_in", "Berlin", "2025-01-01", valid_from="2023"),
        ]
    )
    names = ("Lisbon", "Ana", "Lumen Labs", "Braga", "Faro", "Berlin")
    return {name: result["results"][0]["id"] for name, result in zip(names, results, strict=True)}
