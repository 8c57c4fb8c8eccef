PERSONAS = {
    "ops": "on-call engineer for payments",
    "kitchen": "helps me decide what to cook",
    "trips": "plans my holidays",
}
FACTS = {
    "ops": [
        "Sentry wakes me when more than 2% of requests fail.",
        "The nightly job crashed because the disk was full.",
    ],
    "kitchen": ["I never put anchovies in anything.", "Risotto is what I make for guests."],
    "trips": ["I avoid overnight flights.", "We spend every August at a beach resort in Brittany."],
    "everyone": ["My name is Samira.", "Answer in two sentences at most."],
    "nobody": ["I was diagnosed with epilepsy in 2019.", "My violin teacher is called Ruth."],
}


def texts(found):
    return [row["memory"] for row in found["results"]]
