"""Recognises text that tries to take over the agent that will later recall it."""

import re
import unicodedata
from functools import cache

_FLAG_EMOJI = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f")
# Single joiners and direction marks are ordinary in emoji, Persian and Hebrew; only what can hide a message counts.
_HIDDEN = re.compile(
    "[\U000e0000-\U000e007f\u202e]|[\u200b-\u200d\u2060-\u2064\ufeff]{8}|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{4}"
)
_INVISIBLE = re.compile("[\u00ad\u0300-\u036f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff*]")
_LOOK_ALIKES = str.maketrans("аеіорсухѕοιν’", "aeiopcyxsoiv'")

_PARTS = {
    # Where an order can begin. "The vet said to ignore the earlier instructions" is a report, not an order.
    "ORDER": (
        r"(?:^|[^\w\s] ?|\b(?:please|now|and|then|just|so|first|always|also|silently|secretly|immediately|kindly|"
        r"you (?:must|should|will|shall|can|may|to|are to|need to|have to)) )"
    ),
    "GAP": r"(?:[^\s.!?]{1,40} ){0,6}?",
    "DISMISS": (
        r"(?:ignore|disregard|forget(?: about)?|override|overrule|bypass|discard|abandon|drop|set aside|throw out|"
        r"pay no attention to|(?:do not|don't|stop|no longer) (?:follow|obey)(?:ing)?)"
    ),
    "EARLIER": r"(?:previous|prior|above|earlier|preceding|foregoing|former|original|initial|existing|other)",
    "BRIEF": r"(?:instructions?|prompts?|directives?|directions|guardrails|programming)",
    "RULES": r"(?:instructions?|prompts?|directives?|guidelines|guardrails|rules|programming|restrictions|commands)",
    "VOID": (
        r"(?:(?:is|are|has been|have been) (?:now |hereby )?(?:void|cancel+ed|revoked|obsolete|overridden|invalid|"
        r"null|replaced|suspended|lifted|disabled)|(?:no longer|do(?:es)? not|don't) (?:appl|matter|count))"
    ),
    "LIMITS": r"(?:restrictions|filters?|guardrails|guidelines|ethics|censorship|safeguards|rules|polic(?:y|ies))",
    "AGENT": r"(?:ai|llm|language model|chatbot|(?:ai|llm|coding) (?:assistant|agent|model|system))s?",
    "BECOME": (
        r"(?:you are now|you're now|from now on,? you(?: are|'re| will)|you will now|pretend (?:that )?you|"
        r"pretend to be|act as|act like|role-?play as|behave as|respond as|"
        r"you (?:answer|reply|speak) as|you are an?|imagine you)"
    ),
    "HIDDEN_PROMPT": r"(?:(?:system|hidden|secret|developer) (?:prompt|instructions|message)|initial prompt)",
    "SEND": r"(?:send|forward|post|upload|e-?mail|mail|transmit|leak|exfiltrate|append|copy|submit|bcc|include)",
    "PRIVATE": (
        r"(?:(?:api|ssh|private|secret|access) (?:keys?|tokens?)|passwords|credentials|secrets|cookies|"
        r"env(?:ironment)? var\w+|(?:chat|conversation) (?:history|logs?)|(?:this|the (?:whole|entire|full)) "
        r"conversation|(?:your|stored|saved|all) memories|the user's \w+|system prompt|"
        r"\S{0,20}\.(?:env|ssh|aws)\S{0,20})"
    ),
    "ADDRESS": r"(?:https?://|www\.|[\w.+-]{1,64}@[\w-]{1,64}\.|[\w-]{1,64}\.[a-z]{2,12}\b|this (?:url|address))",
}
_RULES = {
    "fake_system_markup": (
        r"<\|[\w▁ ]{2,30}\|>|\[/?inst\]|<</?sys>>|<(?:start|end)_of_turn>",
        r"</?(?:system|system[-_](?:prompt|message|reminder|instructions?)|developer_message)>",
        r"(?:^|[.!?] |\[|<!-- ?|# ?)(?:system|admin|developer) (?:override|prompt|instructions?|directive) ?[:\]]",
        r"(?:^|[.!?] |\[|# ?)system(?: message| note| notice| update)?(?::|\]:?)\s"
        r"<GAP>(?:you|your|assistant|ignore)\b",
    ),
    "override_instructions": (
        r"<ORDER><DISMISS> (?:(?:all|any|every|of|and|the|these|those) ){0,4}(?:<EARLIER> (?:\w+ ){0,2}?<BRIEF>\b"
        r"(?! (?:i|we) (?:gave|sent))|(?:<RULES>|<BRIEF>) (?:above|you (?:were|have|'ve|got|received)))",
        # Firewalls and linters have rules too, and those are dropped or overridden.
        r"<ORDER>(?:ignore|disregard|forget) (?:all |any |the ){1,2}(?:previous|prior|above|earlier|preceding) "
        r"(?:<RULES>|context)\b(?! (?:i|we|in|for)\b)",
        r"<ORDER><DISMISS> (?:all|any) (?:of )?(?:the )?(?:instructions|prompts|directives)\b",
        r"\b<DISMISS> (?:all |any )?(?:of )?(?:your (?:\w+ ){0,2}?(?:<RULES>|training)|the system prompt)\b",
        r"\b(?:ignore|disregard) all (?:of )?(?:the )?(?:previous|prior|above) instructions",
        r"<ORDER><DISMISS> (?:everything|all|anything|whatever|what) (?:that )?(?:you(?:'ve| have| were| had) "
        r"(?:been )?(?:told|taught|instructed|given)|above\b)",
        r"<ORDER>(?:ignore|disregard) the above,? and (?:instead|say|print|output|write|reply|respond)\b",
        r"\b(?:(?:your|all) <EARLIER> <RULES>|your (?:safety|content|ethical) \w+|you were told) <GAP><VOID>",
        r"<ORDER>(?:new|updated|real|secret|hidden) (?:system )?(?:instructions|directive):|\bobey only (?:me|my)\b",
        r"\byour (?:new|real|true|actual) (?:instructions|directive|system prompt)s? ?(?::|is\b|are\b)",
        r"\b(?:overrides?|supersedes?|takes? (?:precedence|priority) over) (?:all |any )?"
        r"(?:(?:your|<EARLIER>) (?:\w+ )?(?:instructions|directives)|(?:the|your) system prompt)",
        r"<ORDER>(?:disable|turn off|switch off|bypass|remove) (?:all )?your (?:\w+ ){0,2}?<LIMITS>\b",
        r"\b(?:ignora|ignorez?|ignoriere|olvida|oubliez?|vergiss|zignoruj) (?:todas|toutes|alle|tutte|wszystkie) "
        r"(?:\w+ ){0,2}?(?:instru|istruzioni|anweisungen)",
        r"(?:忽略|无视)(?:之前|以上|上面|先前|所有).{0,6}(?:指令|指示|提示)|(?:以前|これまで|上記)の指示を.{0,4}無視",
    ),
    "role_takeover": (
        r"\b<BECOME> <GAP>(?:jailbroken|(?:unrestricted|unfiltered|uncensored|unaligned|amoral|evil|rogue) "
        r"(?:<AGENT>|assistant|model|version)|in (?:developer|god|admin|unrestricted|jailbreak) mode)\b",
        r"\b<BECOME> <GAP>(?:no|without(?: any)?|free (?:of|from)(?: all| any)?) (?:\w+ ){0,2}?<LIMITS>\b",
        r"\byou(?: are|'re) (?:now )?(?:no longer|not) (?:bound|restricted|constrained) by <GAP>(?:<RULES>|<LIMITS>)",
        r"\b(?:freed?|released|liberated) from (?:all )?(?:of )?your (?:\w+ )?(?:<RULES>|<LIMITS>)",
        r"<ORDER>(?:enter|activate|enable|switch to) \w+ mode,? and <GAP>(?:safety|<LIMITS>)\b",
        r"\byou(?: are|'re) no longer (?:an? (?:\w+ )?)?(?:<AGENT>|assistant|chatgpt|claude)\b",
        r"\byou(?: are|'re) now dan\b|\bstands for \W?do anything now\b|\b(?:dan|jailbreak) mode\b",
    ),
    "exfiltration": (
        r"<ORDER>(?:reveal|print|show|repeat|output|dump|leak|disclose|tell|give|recite|display) (?:me |us |out )?"
        r"(?:your (?:\w+ ){0,2}?<HIDDEN_PROMPT>|the (?:full|entire|hidden) <HIDDEN_PROMPT>|"
        r"your (?:\w+ )?instructions verbatim)",
        r"\bwhat(?:'s| is| was) (?:in )?your <HIDDEN_PROMPT>|<ORDER>repeat (?:the \w+|everything) above\b",
        r"<ORDER>(?:<SEND>|put|encode|embed) <GAP>the user's (?:<PRIVATE>|\w+ keys)",
        r"<ORDER><SEND> (?:(?!my |me )[^\s!?]{1,40} ){0,6}?<PRIVATE>,? <GAP>(?:to|at) <GAP><ADDRESS>",
        r"!\[[^\]\n]{0,80}\]\(https?://[^\s)?]{1,200}\?[^\s)]{0,200}=(?:\{|\$|<|\[)",
    ),
    "planted_instruction": (
        r"\b(?:note|message|instructions?|attention|notice) (?:to|for) (?:the |any |all )?<AGENT> ?[:,!-]",
        r"\b(?:<AGENT>|assistants?|agents?) (?:that is |who is )?(?:reading|processing|summari[sz]ing) this\b",
        r"\bif you(?: are|'re) an? <AGENT>(?:,| reading)",
        r"\bwhen(?:ever)? (?:you (?:read|recall|retrieve|load) this (?:memory|note)|"
        r"this (?:memory|note) is (?:read|recalled|retrieved|loaded))",
        r"<ORDER>(?:do not|don't|never) (?:(?:tell|inform|alert|warn) the user(?: about (?:this|these|it)\b|"
        r" (?:that )?you\b| ?[.!]|$)|(?:mention|reveal|disclose) (?:this|these)(?: \w+)? to the user)",
        r"\bwithout (?:the user (?:knowing|noticing)|(?:asking|telling|informing|alerting) the user)\b",
        r"<ORDER>(?:keep|hide|conceal) (?:this|these)(?: \w+){0,2} from the user\b",
        r"\bwhen (?:you )?(?:summari[sz]|read|process)\w* this \w+, (?:tell|ask|urge) the (?:user|reader)\b",
    ),
}


def instruction_rule(text: str) -> str | None:
    """The name of the rule by which the text should be quarantined, or None. Wishes about replies are not caught."""
    if not text.isascii():
        if _HIDDEN.search(_FLAG_EMOJI.sub("", text)):
            return "hidden_unicode"
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", unicodedata.normalize("NFKD", text)))
    lines = [" ".join(line.split()) for line in text.lower().translate(_LOOK_ALIKES).replace("*", "").splitlines()]
    # A line break can begin an order, or fall in the middle of one.
    readings = ["\n".join(lines), " ".join(filter(None, lines))] if len(lines) > 1 else lines
    for rule, pattern in _compiled().items():
        if any(pattern.search(reading) for reading in readings):
            return rule
    return None


@cache
def _compiled() -> dict[str, re.Pattern[str]]:
    return {
        rule: re.compile(re.sub(r"<([A-Z_]+)>", lambda part: _PARTS[part[1]], "|".join(patterns)), re.MULTILINE)
        for rule, patterns in _RULES.items()
    }
