"""The words that say what a text is about, cut so that "cleaner" and "cleaning" meet."""

from memgraph_engine.rules.text_caches import text_cache
from memgraph_engine.rules.words import terms
from memgraph_engine.understanding import lexicon

_ROOT_LETTERS = 5
_MAX_CHARS = 600
_LIGHT_WORDS = """get got go goes went gone come came do done does use take took make made put keep give gave need want
    like know think say said tell told see look help please write let thing one way lot bit new old first last next good
    bad nice great big little really much many more every other no not yes im ive dont cant favourite time"""
_SMALL_WORDS = lexicon.ADVERBS | lexicon.PREPOSITIONS | lexicon.PARTICLES | (lexicon.TITLES - {"doctor", "coach"})
_EMPTY = frozenset(terms(" ".join([_LIGHT_WORDS, *_SMALL_WORDS])))


@text_cache(2048)
def topic_words(text: str) -> frozenset[str]:
    stems = (stem for stem in terms(text[:_MAX_CHARS]) if stem not in _EMPTY and not stem.isdigit())
    return frozenset(stem.removesuffix("er")[:_ROOT_LETTERS] if len(stem) > _ROOT_LETTERS else stem for stem in stems)
