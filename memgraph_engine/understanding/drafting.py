"""Passages gathered into drafts: as few as can be, yet apart wherever one part could end without the other."""

import re
from collections.abc import Sequence
from dataclasses import replace

from memgraph_engine.rules.claims import SELF, Claim, Stance
from memgraph_engine.rules.instants import DAY, Instant
from memgraph_engine.rules.words import name_key, terms
from memgraph_engine.understanding.clauses import Mood, Tense
from memgraph_engine.understanding.date_periods import Preference
from memgraph_engine.understanding.dates import find_dates
from memgraph_engine.understanding.drafts import Draft
from memgraph_engine.understanding.gate import is_standing_instruction
from memgraph_engine.understanding.known_claims import AFFIRMING
from memgraph_engine.understanding.markers import CORRECTS
from memgraph_engine.understanding.reading import SHORT_MESSAGE_WORDS, Passage
from memgraph_engine.understanding.scene import Scene

MAX_DRAFT_CHARS = 1200
_COMMENT_TERMS = 14
"""Up to so many words of content beside a claim are a comment on it, and go when it does."""
_OLD_NEWS = 730 * DAY
_MAX_MENTIONS = 12
_LEADING_JOINT = re.compile(r"(?:and|but|so)\s+", re.IGNORECASE)
_LEADING_PRONOUN = re.compile(r"(?:he|she|it|who)(?=s?\b)", re.IGNORECASE)


def drafts_of(scene: Scene, passages: Sequence[Passage], quality: float) -> list[Draft]:
    groups = _groups(scene, passages)
    drafts: list[Draft] = []
    for group in [each for each in groups if _has_content(each)] or groups[:1]:
        span = (group[0].segment.span[0], group[-1].segment.span[1])
        draft = _draft(scene, group, _wording(scene, group, span, is_first=group is groups[0]), span, quality)
        roles = [claim for passage in group for claim in passage.roles if not claim.incidental]
        if roles and any(scene.is_exclusive(claim) for passage in group for claim in passage.claims):
            # The role outlives the rest of the sentence, so it is a fact of its own.
            drafts += [Draft(_role_text(claim), span, quality, claims=(claim,)) for claim in roles]
            draft = replace(draft, claims=tuple(claim for claim in draft.claims if claim not in roles))
        drafts.append(draft)
    return drafts


def whole_draft(scene: Scene, passages: Sequence[Passage], quality: float) -> Draft:
    text = scene.message.text
    draft = _draft(scene, passages, text, (0, len(text)), quality)
    groups = _groups(scene, passages)
    unclaimed = any(not any(passage.claims for passage in group) for group in groups)
    return replace(draft, says_more=bool(draft.claims) and (draft.says_more or (unclaimed and len(groups) > 1)))


def _has_content(group: Sequence[Passage]) -> bool:
    """False for a stray word between blocks of code."""
    first = group[0]
    has_verb = any(not clause.fragment for clause in first.clauses)
    return len(group) > 1 or has_verb or bool(first.claims) or len(terms(first.segment.plain)) > 1


def _groups(scene: Scene, passages: Sequence[Passage]) -> list[list[Passage]]:
    is_short = len(scene.message.text.split()) <= SHORT_MESSAGE_WORDS
    groups: list[list[Passage]] = []
    anchored: list[bool] = []
    for passage in passages:
        is_anchor = any(is_short or scene.is_exclusive(claim) for claim in passage.claims)
        if groups and _belongs(scene, groups[-1], anchored[-1], passage, is_anchor):
            groups[-1].append(passage)
            anchored[-1] |= is_anchor
        else:
            groups.append([passage])
            anchored.append(is_anchor)
    merged: list[list[Passage]] = []
    after_anchor = False
    for group, is_anchor in zip(groups, anchored, strict=True):
        joins = merged and _adjoins(scene, merged[-1], group[0])
        if joins and is_anchor and (_one_change(merged[-1], group) if after_anchor else _is_comment(scene, merged[-1])):
            merged[-1] += group
            after_anchor = True
        elif joins and not is_anchor and after_anchor and _is_comment(scene, group):
            merged[-1] += group
        else:
            merged.append(group)
            after_anchor = is_anchor
    return merged


def _belongs(scene: Scene, group: list[Passage], anchored: bool, passage: Passage, is_anchor: bool) -> bool:
    if not _adjoins(scene, group, passage):
        return False
    same_sentence = group[-1].segment.sentence == passage.segment.sentence
    if anchored:
        return same_sentence and not is_anchor and not _stands_alone(scene, passage)
    if is_anchor:
        return same_sentence and group[0].segment.sentence == passage.segment.sentence and _is_comment(scene, group)
    return True


def _adjoins(scene: Scene, group: list[Passage], passage: Passage) -> bool:
    """No code lies between them, and together they are not too long."""
    between = scene.message.text[group[-1].segment.span[1] : passage.segment.span[0]]
    too_long = passage.segment.span[1] - group[0].segment.span[0] > MAX_DRAFT_CHARS
    return not too_long and not any(letter.isalnum() for letter in between)


def _one_change(first: list[Passage], second: list[Passage]) -> bool:
    """As in "Quit the bakery, started at a print shop", or a pet and then its name."""
    earlier = [claim for passage in first for claim in passage.claims]
    later = [claim for passage in second for claim in passage.claims]
    if all(claim.stance is Stance.NEGATED for claim in earlier) or all(
        claim.stance is Stance.NEGATED for claim in later
    ):
        return bool({claim.subject for claim in earlier} & {claim.subject for claim in later})
    slots = {(claim.subject, claim.predicate) for claim in earlier if claim.stance is not Stance.PAST}
    return all((claim.subject, claim.predicate) in slots or claim.predicate == "name" for claim in later)


def _is_comment(scene: Scene, group: Sequence[Passage]) -> bool:
    content = sum(len(terms(passage.segment.plain)) for passage in group if passage.asserts)
    return content <= _COMMENT_TERMS and not any(_stands_alone(scene, passage) for passage in group)


def _stands_alone(scene: Scene, passage: Passage) -> bool:
    """A lasting statement of its own, as "I can't swim" is after "I live in Leeds"."""
    if not passage.clauses or passage.segment.link not in ("", "and") or passage.segment.subject_dropped:
        return False
    clause = passage.clauses[0]
    subject = clause.subject
    if clause.mood is not Mood.FACT or clause.tense is not Tense.PRESENT or clause.fragment or subject is None:
        return False
    if any(scene.claims_naming(each.phrase) for each in clause.arguments if each.phrase.is_name):
        return False
    if any(each.phrase.pronoun or each.phrase.determiner in ("the", "this", "that") for each in clause.arguments):
        return False
    if passage.segment.link == "and" and subject.determiner == "the" and clause.passive:
        return any(each.phrase.is_name for each in clause.arguments)  # "... and the house is insured with Acme"
    is_personal = subject.pronoun in ("i", "we") or (subject.owner is not None and subject.owner.is_speaker)
    if not is_personal or clause.verb in ("need", "require", "want", "know", "think", "mean", "guess"):
        return False
    # A comment names nothing new.
    return any(each.phrase.is_name for each in clause.arguments) or scene.is_fact(passage.segment.plain)


def _wording(scene: Scene, group: Sequence[Passage], span: tuple[int, int], *, is_first: bool) -> str:
    """The writer's own words, with the subject named where the cut has lost it."""
    text, first = scene.message.text[slice(*span)], group[0]
    if not is_first and (joint := _LEADING_JOINT.match(text)):
        text = text[joint.end() :]
    if first.subject and (pronoun := _LEADING_PRONOUN.match(text)):
        return first.subject + re.sub(r"^s\b", "'s", text[pronoun.end() :])
    if not is_first and first.segment.subject_dropped and text[0].islower():
        return f"{first.subject or 'I'} {text}"
    return text


def _role_text(claim: Claim) -> str:
    owner = "My" if claim.subject == SELF else f"{claim.subject}'s"
    role = "project" if claim.predicate == "works_on" else claim.predicate.replace("_", " ")
    return f"{owner} {role} is {claim.object}"


def _draft(scene: Scene, group: Sequence[Passage], text: str, span: tuple[int, int], quality: float) -> Draft:
    main = _settled([claim for passage in group for claim in passage.claims])
    objects = {name_key(claim.object or "") for claim in main}
    loose = [
        claim for passage in group for claim in passage.loose_claims if name_key(claim.object or "") not in objects
    ]
    if scene.is_dialogue or len(text.split()) > SHORT_MESSAGE_WORDS:
        loose = [claim for claim in loose if scene.is_name(claim.object or "")]
    roles = [claim for passage in group for claim in passage.roles]
    # Beside a claim that is understood, the verbs of a comment are not worth an edge. Only the first leads a fact.
    claims = [
        *main,
        *roles,
        *([] if main else loose[:1]),
        *(replace(c, incidental=True) for c in loose[1:3] if not main),
    ]
    others = [passage for passage in group if not passage.claims and not (passage.loose_claims and not main)]
    named = {name_key(name) for claim in claims for name in (claim.subject, claim.object or "")}
    mentions = [name for passage in group for name in passage.mentions if name_key(name) not in named]
    draft = Draft(
        text,
        span,
        quality,
        _kind(group, main, text),
        tuple(dict.fromkeys(claims)),
        tuple(dict.fromkeys(mentions))[:_MAX_MENTIONS],
        tuple(dict.fromkeys(pair for passage in group for pair in passage.same_as)),
        correction=bool(main) and CORRECTS.search(scene.message.text) is not None,
        says_more=bool(claims) and (not _is_comment(scene, others) or _is_wordy(group, claims)),
    )
    return _dated(draft, group, scene)


def _is_wordy(group: Sequence[Passage], claims: Sequence[Claim]) -> bool:
    """The very clauses that make the claims hold much more than that."""
    claimed = set(terms(" ".join(f"{claim.subject} {claim.predicate} {claim.object}" for claim in claims)))
    said = terms(" ".join(passage.segment.plain for passage in group if passage.claims or passage.loose_claims))
    return len(set(said) - claimed) > _COMMENT_TERMS


def _settled(claims: list[Claim]) -> list[Claim]:
    """An ending beside a new value is incidental, or the fact would stay current after that value too had ended."""
    renewed = {claim.subject for claim in claims if claim.stance in AFFIRMING}
    ended = {(claim.subject, claim.predicate) for claim in claims if claim.stance is Stance.NEGATED}
    settled = []
    for claim in claims:
        if claim.stance is Stance.NEGATED and claim.subject in renewed:
            claim = replace(claim, incidental=True)
        elif claim.stance in (Stance.HOLDS, Stance.DOUBTFUL) and (claim.subject, claim.predicate) in ended:
            claim = replace(claim, stance=Stance.CHANGED)
        settled.append(claim)
    return settled


def _kind(group: Sequence[Passage], claims: Sequence[Claim], text: str) -> str:
    if any(claim.stance is not Stance.PLANNED for claim in claims):
        return "semantic"
    if is_standing_instruction(text):
        return "procedural"
    told = [
        clause for passage in group for clause in passage.clauses if clause.mood is Mood.FACT and not clause.fragment
    ]
    happened = [clause for clause in told if clause.tense is Tense.PAST]
    return "episodic" if happened and (told[0].tense is Tense.PAST or 2 * len(happened) >= len(told)) else "semantic"


def _dated(draft: Draft, group: Sequence[Passage], scene: Scene) -> Draft:
    now: Instant = scene.message.said_at
    main = [claim for claim in draft.claims if not claim.incidental and claim.object_type != "time"]
    looks_ahead = any(c.mood is Mood.PLAN for p in group for c in p.clauses) or any(
        c.stance is Stance.PLANNED for c in main
    )
    looks_back = any(c.tense is not Tense.PRESENT and c.mood is Mood.FACT for p in group for c in p.clauses)
    prefer: Preference = (
        "past" if looks_back and not looks_ahead else "future" if looks_ahead and not looks_back else "nearest"
    )
    text = scene.message.text[slice(*draft.span)][: 2 * MAX_DRAFT_CHARS]
    dates = [date for date in find_dates(text, now, prefer=prefer) if not date.recurring]
    if not dates:
        return draft
    draft = replace(draft, event_at=dates[0].start)
    claiming = [passage.segment for passage in group if passage.claims]
    near = [d for d in dates if any(s.span[0] <= draft.span[0] + d.span[0] < s.span[1] for s in claiming)]
    stances = {claim.stance for claim in main}
    if stances == {Stance.PAST} and not draft.says_more and dates[0].end <= now:
        date = dates[0]
        if date.relation in ("until", "before"):
            return replace(draft, valid_to=date.start if date.relation == "before" else date.end)
        return replace(draft, valid_from=date.start, valid_to=date.end if date.relation == "in" else None)
    if not near or near[0].end > now or near[0].relation in ("until", "before") or not stances or draft.says_more:
        return draft
    date = near[0]
    if not stances & {Stance.PAST, Stance.PLANNED} and (date.relation == "since" or Stance.HOLDS not in stances):
        draft = replace(draft, valid_from=date.start)
        if now - date.end > _OLD_NEWS and not re.search(r"\b(?:switch|chang|replac|upgrad)", text, re.IGNORECASE):
            # "I joined Acme in 2009" is history: it takes its place by date, and need not end what holds today.
            aged = (replace(c, stance=Stance.HOLDS) if c.stance is Stance.CHANGED else c for c in draft.claims)
            draft = replace(draft, claims=tuple(aged))
    return draft
