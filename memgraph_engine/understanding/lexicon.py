"""The closed classes of English that extraction relies on. Words about a subject belong in the ontology."""


def _set(words: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in words.split())


SPEAKER = _set("i me my mine myself we us our ours ourselves")
THIRD_PERSON = _set("he him his she her hers")
SUBJECT_PRONOUNS = _set("i we he she they you it")
POSSESSIVES = _set("my our his her their your its")
PRONOUNS = (
    SPEAKER
    | THIRD_PERSON
    | SUBJECT_PRONOUNS
    | POSSESSIVES
    | _set(
        """them yours theirs himself herself itself themselves yourself everything everyone everybody something someone
        somebody anything anyone anybody nothing nobody"""
    )
)
DETERMINERS = _set("a an the this that these those some any every each another no both")
RELATIVES = _set("who which whom whose where")
QUESTION_WORDS = _set("what which who whom whose where when why how")
PREPOSITIONS = _set(
    """about above across after against along among around as at before behind below beside between by despite
    during for from in inside into near of off on onto opposite outside over per since than through till to toward
    towards under until upon via with within without"""
)
PARTICLES = _set("up out down away back")
LOCATIVES = _set("in inside under behind on at above below beside near")
NEAR = _set("in at near outside")
CONJUNCTIONS = _set("and or but so because if unless although though while whereas whether plus then")
MODALS = _set("will shall would could should might may must can ca wo")
AUXILIARIES = _set("be have do get")
NEGATIONS = _set("not never")
ADVERBS = _set(
    """now too also again already still just always often sometimes never not ever anymore instead here there then
    very so quite rather pretty well yet soon later ago once only even almost maybe perhaps please anyway though
    else currently henceforth nowadays forever together alone abroad btw fyi lol lmao haha fr tbh imo ngl"""
)
INTERJECTIONS = _set(
    """wow whoa woah oof ugh yay yep yup yeah yes nope nah hey hi hello hiya oh ah aw aww hmm oops whoops omg
    congrats thanks"""
)
SLANG = _set(
    """idk nvm thx ty brb gtg lgtm kinda sorta lowkey legit wk wks hr hrs min mins yr yrs bday info etc config prod
    dev repo apps emoji podcast selfie everyone others"""
)
NUMBERS = _set(
    """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million"""
)
NOUNS_IN_LY = _set("family italy sicily emily lily kelly sally molly billy holly july ally rally assembly supply fly")
TITLES = _set("mr mrs ms miss dr prof professor doctor sir dame lady rev father captain colonel coach")
IRREGULAR_PASTS = _set(
    """quit left got took went bought sold gave made had met lost found began became built broke brought cut did ate
    drove grew kept paid put ran rode sent spent taught threw told won wrote rewrote swam flew been was saw chose
    woke slept came hung fell sat stood wore held gone done taken given chosen gotten"""
)

WEEKDAYS = _set("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = _set("january february march april may june july august september october november december")
TIME_NOUNS = WEEKDAYS | _set(
    """today tonight tomorrow yesterday day week weekend weekday fortnight month year morning afternoon evening night
    noon midnight hour minute spring summer autumn winter am pm o'clock"""
)

# Verbs that take another verb, by what they say of it.
BEGINNING = _set("start begin finish complete end_up decide manage")
STOPPING = _set("stop quit cease give_up")
INTENDING = _set(
    """want plan hope wish think consider intend aim need like love try look dream mean expect prepare debate apply
    wonder tempt suppose promise agree hate prefer"""
)
# Verbs of change, whatever it is that changes.
SWITCHING = _set(
    """switch change move migrate upgrade downgrade swap trade replace transfer convert port shift cut_over go_over
    go_back bump rename push extend postpone delay reschedule raise lower increase decrease reduce update hand
    exchange part-exchange ditch drop dump"""
)
ENDING = _set(
    """quit leave stop drop sell cancel ditch uninstall dump abandon retire resign scrap forget return remove
    give_up give_away break_up split split_up divorce move_out drop_out rid decommission shut_down discontinue graduate
    fire lay deprecate total finish emigrate pack_in"""
)
STATIVE = _set(
    """be have live reside work use drive ride run own keep study teach report play like love enjoy hate prefer
    speak date host store take bank train shoot manage lead base depend rely go do eat wear employ"""
)
SETTLED = _set("live reside work drive bank study report")
ACQUIRING = _set("get buy order pick_up adopt lease install receive choose pick")
REPORTING = _set("think guess believe suppose reckon wonder wish hope imagine pretend dream doubt suspect")

SHORTHAND = {
    "i": "I", "im": "I'm", "ive": "I've", "i'm": "I'm", "i've": "I've", "i'd": "I'd", "i'll": "I'll", "u": "you",
    "ur": "your", "w": "with", "w/": "with", "abt": "about", "bc": "because", "cuz": "because", "coz": "because",
    "cos": "because", "tho": "though", "rn": "now", "atm": "now", "fav": "favourite", "fave": "favourite",
    "favorite": "favourite", "dont": "don't", "doesnt": "doesn't", "didnt": "didn't", "cant": "can't",
    "wont": "won't", "isnt": "isn't", "arent": "aren't", "wasnt": "wasn't", "havent": "haven't", "hasnt": "hasn't",
    "shes": "she's", "hes": "he's", "theyre": "they're", "weve": "we've", "thats": "that's", "whats": "what's",
    "whos": "who's", "wk": "week", "gonna": "going to", "wanna": "want to", "gotta": "have to", "pls": "please",
    "plz": "please", "@": "at", "teh": "the", "wiht": "with", "frm": "from", "cannot": "can not", "->": "to",
    "→": "to",
}  # fmt: skip
