"""Local extraction: from a message to drafts, with no LLM. docs/understanding.md describes the steps."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import islice

from memgraph_engine.errors import MemoryEngineError
from memgraph_engine.models.embedders import load_multilingual
from memgraph_engine.models.parser import load_parser
from memgraph_engine.models.protocols import Embedder
from memgraph_engine.rules.ontology import Ontology
from memgraph_engine.settings import Settings
from memgraph_engine.understanding.classifier import Classifier, change_examples, sentence_examples
from memgraph_engine.understanding.dictionary import Dictionary
from memgraph_engine.understanding.drafting import MAX_DRAFT_CHARS, drafts_of, whole_draft
from memgraph_engine.understanding.drafts import Background, Draft, Dropped, Extraction, Message
from memgraph_engine.understanding.gate import Verdict, judge, judge_reply
from memgraph_engine.understanding.kinds import Kinds
from memgraph_engine.understanding.rating import Rater
from memgraph_engine.understanding.reading import Passage, read
from memgraph_engine.understanding.scene import Models, Scene
from memgraph_engine.understanding.segments import Segment, Segmenter, Span, prose_spans, sentence_spans
from memgraph_engine.understanding.tagging import Word, WordKnowledge, tagged_words
from memgraph_engine.understanding.vocabulary import Vocabulary
from memgraph_engine.understanding.voices import read_sentences

_HOST_ROLES = ("system", "developer", "tool", "function")
_MAX_TAGGED_SEGMENTS = 60
_MAX_SEGMENT_CHARS = 400
_MAX_CLASSIFIED_CHARS = 400
_MAX_REPLY_DRAFTS = 8

_log = logging.getLogger(__name__)


class _Prepared(threading.local):
    def __init__(self) -> None:
        self.segments: dict[str, list[Segment]] = {}
        self.words: dict[str, list[Word]] = {}


class LocalExtractor:
    """Deterministic, and safe across threads. Its thresholds suit the default embedding model."""

    def __init__(self, settings: Settings, ontology: Ontology, embedder: Embedder) -> None:
        self._settings = settings
        self._ontology = ontology
        self._embedder = embedder
        self._rater = Rater(load_multilingual(settings))
        self._prepared = _Prepared()

    @contextmanager
    def prepared(self, messages: Sequence[Message]) -> Iterator[None]:
        """Tag many messages at once for this thread, which is faster. It changes no result."""
        spoken = (message.text for message in messages if message.role not in (*_HOST_ROLES, "assistant"))
        prepared = self._prepared
        with suppress(Exception):  # It comes up again when that message is read.
            prepared.segments = {text: self._segments(text, prose_spans(text)) for text in spoken}
            prepared.words = self._tag([each.plain for found in prepared.segments.values() for each in _to_tag(found)])
        try:
            yield
        finally:
            prepared.segments, prepared.words = {}, {}

    def extract(self, message: Message, background: Background) -> Extraction:
        try:
            return self._extract(message, background)
        except Exception as error:
            return Extraction((_unread(message, error),))

    def _extract(self, message: Message, background: Background) -> Extraction:
        if message.role in _HOST_ROLES:
            return _dropped(message, "system_text" if message.role in ("system", "developer") else "tool_output")
        prose = prose_spans(message.text)
        if not prose:
            return _dropped(message, "code_or_output" if message.text.strip() else "empty")
        if message.role == "assistant" and message.speaker is None:
            return self._extract_reply(message, prose)
        scene, passages = self._read(message, background, prose)
        verdict = judge(passages, lambda: self._lasting(message.text), between_people=scene.is_dialogue)
        if verdict.quality < self._settings.quality_floor:
            return _dropped(message, verdict.rule)
        drafts = drafts_of(scene, passages, verdict.quality)
        left_out = [*_machine_text(message.text, prose), *_scraps(message.text, passages, drafts)]
        return Extraction(tuple(drafts), tuple(left_out))

    def verbatim(self, message: Message, background: Background) -> Draft:
        """The whole text as one draft, past the gate, with the claims that can be drawn from it."""
        prose = prose_spans(message.text)
        if not prose or (message.role != "user" and message.speaker is None):
            kind = "episodic" if message.role == "assistant" else "semantic"
            return Draft(message.text, (0, len(message.text)), 1.0, kind)
        try:
            return whole_draft(*self._read(message, background, prose), 1.0)
        except Exception as error:
            return _unread(message, error)

    def quality(self, text: str, role: str = "user") -> float:
        """The gate's score alone."""
        prose = prose_spans(text)
        if role in _HOST_ROLES or not prose:
            return 0.0
        if role == "assistant":
            return self._judge_reply(text, prose).quality
        _, passages = self._read(Message(text, 0), Background(), prose)
        return judge(passages, lambda: self._lasting(text), between_people=False).quality

    def _lasting(self, text: str) -> float:
        return max((sentence.lasting for sentence in read_sentences(text, self._rater)), default=0)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._ontology)

    @cached_property
    def _kinds(self) -> Kinds:
        return Kinds(self._ontology, self._embedder, self._settings.cache_dir)

    @cached_property
    def _classifier(self) -> Classifier:
        return Classifier(sentence_examples(), self._embedder, self._settings.cache_dir)

    @cached_property
    def _change_classifier(self) -> Classifier:
        return Classifier(change_examples(), self._embedder, self._settings.cache_dir)

    @cached_property
    def _knowledge(self) -> WordKnowledge:
        vocabulary = self._vocabulary
        dictionary = Dictionary(load_parser(self._settings).word_lists, vocabulary.common_words, vocabulary.keywords)
        return WordKnowledge(dictionary, vocabulary.verb_forms, vocabulary.frames)

    @cached_property
    def _models(self) -> Models:
        self._change_classifier.scores("ready")  # Trained with the rest, so that no later message waits for it.
        return Models(
            self._vocabulary, self._kinds, self._classifier, self._change_classifier, self._knowledge.dictionary
        )

    def _segments(self, text: str, prose: list[Span]) -> list[Segment]:
        return list(
            Segmenter(self._vocabulary.roles, self._vocabulary.openers, self._knowledge.dictionary.corrected).split(
                text, prose
            )
        )

    def _tag(self, texts: Sequence[str]) -> dict[str, list[Word]]:
        distinct = list(dict.fromkeys(texts))
        docs = load_parser(self._settings).parse(distinct)
        return {text: tagged_words(doc, self._knowledge) for text, doc in zip(distinct, docs, strict=True)}

    def _read(self, message: Message, background: Background, prose: list[Span]) -> tuple[Scene, list[Passage]]:
        segments = self._prepared.segments.get(message.text) or self._segments(message.text, prose)
        chosen, prepared = set(_to_tag(segments)), self._prepared.words
        wanted = [segment.plain for segment in segments if segment in chosen]
        tagged = {text: prepared[text] for text in wanted if text in prepared}
        tagged |= self._tag([text for text in wanted if text not in tagged])
        scene = Scene(message, background, self._models)
        return scene, read(scene, segments, [tagged[each.plain] if each in chosen else [] for each in segments])

    def _judge_reply(self, text: str, prose: list[Span]) -> Verdict:
        sentences = [text[start:end] for start, end in islice(sentence_spans(text, prose), 100)]
        return judge_reply(sentences, lambda: self._classifier.scores(text[:_MAX_CLASSIFIED_CHARS]))

    def _extract_reply(self, message: Message, prose: list[Span]) -> Extraction:
        """What the assistant said is kept as it was said, and is never parsed: it makes no claims."""
        text = message.text
        verdict = self._judge_reply(text, prose)
        if verdict.quality < self._settings.quality_floor:
            return _dropped(message, verdict.rule)
        spans: list[Span] = []
        for start, end in sentence_spans(text, prose):
            if spans and end - spans[-1][0] <= MAX_DRAFT_CHARS and not text[spans[-1][1] : start].strip():
                spans[-1] = (spans[-1][0], end)
            else:
                spans.append((start, end))
        drafts = [Draft(text[slice(*span)], span, verdict.quality, "episodic") for span in spans[:_MAX_REPLY_DRAFTS]]
        rest = [Dropped(text[spans[_MAX_REPLY_DRAFTS][0] :], "reply_too_long")] if len(spans) > len(drafts) else []
        return Extraction(tuple(drafts), (*_machine_text(text, prose), *rest))


def _to_tag(segments: Sequence[Segment]) -> list[Segment]:
    """In a long text, what the writer says of themselves comes first. The rest is stored without being parsed."""
    fitting = [each for each in segments if 0 < len(each.plain) <= _MAX_SEGMENT_CHARS]
    if len(fitting) > _MAX_TAGGED_SEGMENTS:
        fitting.sort(key=lambda each: not each.plain.lower().startswith(("i ", "i'", "my ", "we ", "our ")))
    return fitting[:_MAX_TAGGED_SEGMENTS]


def _unread(message: Message, error: Exception) -> Draft:
    if isinstance(error, MemoryEngineError):  # Such as a model's failure: the caller is told, and can retry.
        raise error
    _log.error("A message could not be parsed, so it is kept whole and makes no claims.", exc_info=error)
    kind = "episodic" if message.role == "assistant" else "semantic"
    return Draft(message.text, (0, len(message.text)), 1.0, kind)


def _dropped(message: Message, rule: str) -> Extraction:
    return Extraction(dropped=(Dropped(message.text, rule),))


def _scraps(text: str, passages: Sequence[Passage], drafts: Sequence[Draft]) -> Iterator[Dropped]:
    """Words that stood alone between blocks of code, and say nothing."""
    spans = (passage.segment.span for passage in passages)
    scraps = [text[start:end] for start, end in spans if not any(d.span[0] <= start < d.span[1] for d in drafts)]
    if scraps:
        yield Dropped("\n".join(scraps), "small_talk")


def _machine_text(text: str, prose: list[Span]) -> Iterator[Dropped]:
    edges = [0, *(edge for span in prose for edge in span), len(text)]
    gaps = [gap for start, end in zip(edges[::2], edges[1::2], strict=True) if (gap := text[start:end].strip())]
    if gaps:
        yield Dropped("\n".join(gaps), "code_or_output")
