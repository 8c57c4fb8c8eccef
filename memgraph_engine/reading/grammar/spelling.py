"""A chat sentence respelt for the parser, which was trained on edited prose."""

import re

_SHORTHAND = {"i": "I", "im": "I'm", "ive": "I've", "dont": "don't", "doesnt": "doesn't", "cant": "can't"}
_SHORTHAND |= {"didnt": "didn't", "isnt": "isn't", "hes": "he's", "shes": "she's", "wont": "won't"}
_WORD = re.compile(r"(?<![\w'./@`-])[A-Za-z]+(?![\w'/@`-]|\.\w)")
_FILLER = r"(?:oh|ok|okay|well|btw|fyi|anyway|actually|yeah|yes|ugh|lol|haha|omg|hey|hi|so|and|but|by the way)"
_NOTE = r"(?:please )?(?:remember|note)(?: that|(?= I | my ))|(?:update|correction)(?=:)"
LEAD_IN = re.compile(rf"(?:(?:{_FILLER}|{_NOTE})\b(?![-'])[\s,:!]*|[-*•] )+", re.IGNORECASE)
_TAIL = re.compile(r"(?:[\s,]+(?:lol|haha|btw|fyi|tho|though|by the way))*[\s.!…]*$", re.IGNORECASE)
_THE_USER = re.compile(r"(?:the )?user(?P<owns>'s)? (?=(?P<verb>\w+s\b)?)", re.IGNORECASE)


def respelt(sentence: str) -> str:
    """Names keep their case. "The user", as another program writes of them, becomes "I"."""
    text = " ".join(sentence.encode(errors="replace").decode().replace("’", "'").replace("**", "").split())
    text = _WORD.sub(lambda word: _SHORTHAND.get(word[0].lower(), word[0]), text)
    if lead_in := LEAD_IN.match(text):
        text = text[lead_in.end() :]
    text = text[: found.start()] if (found := _TAIL.search(text)) else text
    if (user := _THE_USER.match(text)) and (user["owns"] or user["verb"]):
        return f"My {text[user.end() :]}" if user["owns"] else with_subject(text[user.end() :])
    return text


def with_subject(predicate: str) -> str:
    """For a note that has none: "Lives in Braga", "staying in Lisbon"."""
    verb, _, rest = predicate.partition(" ")
    verb = verb.lower()
    if verb.endswith("ing"):
        return f"I am {verb} {rest}"
    plain = {"is": "am", "has": "have", "was": "was", "does": "do"}.get(verb)
    plain = plain or re.sub(r"(?<=[^aeiou])ies$", "y", verb)
    plain = plain if plain == "was" else re.sub(r"(?<=ch|sh|ss|go)es$|(?<!s)s$", "", plain)
    return f"I {plain} {rest}"
