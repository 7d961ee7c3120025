"""What the wording of a thought says about where it belongs. The cues are English; other languages go by content."""

import re
from typing import NamedTuple

from yuu_shell.scene.search import fold


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FUNCTION = _words(
    """a about above after again against all almost already also although always am an and another any anyone anything
    anyway are around as at away back be because been before being below between both but by can cannot could did do
    does doing done down during each either else enough even ever every everything few for from had has have having he
    her here him his how however i if in instead into is it its itself just let lets like ll many may maybe me might
    mine more most much must my myself neither never no none nor not nothing now of off on once one ones only onto or
    other others our out over own per perhaps please quite rather re really s same shall she should since so some
    someone something sometimes still such t than that the their them then there these they this those though through to
    too under until up upon us ve very was we well were what whatever when where whether which while who whom whose why
    will with within without would yes yet you your d m don doesn didn isn aren wasn won wouldn couldn shouldn dont
    doesnt didnt isnt cant wont im ive id thats whats um uh er erm hmm hm oh ah okay ok yeah yep nope hey right alright
    actually basically kinda sorta gonna wanna thanks thank sorry"""
)
# Words that say what to do with an answer, or what one thinks of it, and nothing of its subject.
_GENERIC = _words(
    """make made say said tell give go going goes keep carry continue proceed try explain expand elaborate clarify
    repeat rephrase reword rewrite redo summarise summarize summary recap sum shorten simplify translate show put turn
    take get use mean means meant think know see look sound sounds seem want need understand follow lost catch walk
    break dig write add list finish stop start wait hold hang skip check double sure true wrong correct good great fine
    nice cool perfect better best worse bad short shorter long longer simple simpler simply plain clear clearer brief
    briefly concise detail details detailed deeper further formal casual friendly friendlier polite technical slower
    slowly easy easier different differently bit little lot less half first second third last next previous rest end
    part point points step steps bullet bullets word words sentence sentences line lines paragraph version way ways
    thing things stuff example examples option options alternative alternatives idea ideas answer question reason
    reasons sense work works worked help helps helpful happen happens pros cons downside downsides main key exactly
    two three four five ahead terms english table checklist chart diagram tldr interesting confused confusing agree"""
)


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_FILLER = r"um+|uh+|er+m?|hm+|oh|ah|ok(?:ay)?|so|well|right|alright|hey|yeah|yes|no"
_POLITE = _any(r"(?:can|could|would|will) (?:you|we)", r"let'?s", r"i(?: want| need|'d like| would like)(?: you)? to")
LEAD_IN = rf"^\W*(?:(?:{_FILLER}|and|also|now|then|actually|please|yuu)\b\W*)*(?:{_POLITE} )?(?:please |just |also )*"
"""All that people say before they get to the point."""

_THE = r"(?:the|my|our|that)"
_TALK = r"(?:conversation|chat|thread|discussion|convo|session|card)"
_NAME_BEFORE = r"(?P<name>(?:(?!the |my |our )[\w'-]+ ){0,4}?[\w'-]+)"
_NAME_AFTER = rf"(?:{_THE} )?(?P<name>(?:[\w'-]+ ?){{1,3}})"
_POINTS_AT = _any(r"\b(?:in|into|to|tell|ask|continue|under)", rf"{LEAD_IN}(?:for|on|about|regarding|with|re)")
_BACK_TO = _any(r"(?:\w+ )?back (?:to|on|in)", r"(?:return|switch)(?:ing)? to", r"over (?:to|in)")
# A card, a thread or a session may as well be the subject.
_NOUN = r"(?:(?P<sure>conversation|chat|discussion|convo)|thread|session|card)"
_REFERENCES = [
    re.compile(rf"(?P<pointed>{_POINTS_AT}) {_THE} {_NAME_BEFORE} (?:{_NOUN}|one|thing|topic|stuff|question)\b"),
    re.compile(rf"\b{_THE} {_NAME_BEFORE} {_NOUN}\b"),
    re.compile(rf"\b{_THE} (?:{_NOUN}|one) (?:about|on|with|called|where|regarding) {_NAME_AFTER}"),
    re.compile(rf"(?P<pointed>{LEAD_IN}{_BACK_TO}) {_NAME_AFTER}"),
]

_OTHER = r"(?:an? )?(?:completely |totally |whole |brand |quick )?" + _any(
    "new|separate|different|fresh|second|parallel|independent|unrelated|another|side|its own|their own"
)
_TASK = r"(?:task|job|topic|question|subject|request|agent|matter|note|thing|one|tab|window|quest|track)"
_BEGIN = r"(?:start|open|begin|create|make|spin|kick|fire|launch|run|have|get|use|give)(?: up| off| me| this| it)?"
_ASIDE = _any(
    r"separately|in parallel|independently|unrelated|alongside (?:that|this)|start(?:ing)? (?:fresh|afresh)|off.topic",
    r"(?:chang|switch)(?:e of|e|ing)?(?: the)? (?:topic|subject|gears)s?",
    # These also begin a plain statement, so they count only before a request.
    r"(?:meanwhile|in the meantime|on the side|in the background|at the same time|simultaneously|concurrently)"
    r"(?!\W+(?:the|there|i|it|its|my|we|our|this|that|he|she|they|a|an|should|is|does|do)\b)",
)
_APART = re.compile(
    _any(
        # Nobody speaks of another "conversation" but to ask for one, whereas a thread or a job may be the subject.
        rf"\b{_OTHER} (?:conversation|chat|convo)\b",
        rf"\bas {_OTHER} (?:{_TASK}|{_TALK})\b(?! (?:runner|queue|in))",
        rf"{LEAD_IN}(?:(?:{_BEGIN}|in|on|for|here'?s|this is|i have|i'?ve got|i want) )?{_OTHER} (?:{_TASK}|{_TALK})\b"
        r"(?<!another one)(?<!different one)(?<!new one)(?<!second one)(?! (?:is|was|would|that|which|keeps))",
        rf"\b(?:{_BEGIN}|in|on|for|with) {_OTHER} (?:task|agent|topic|discussion|assistant)\b(?! (?:runner|queue))",
        r"\b(?:this is|it'?s) (?:\w+ly )?(?:unrelated|separate|off.topic)\b",
        r"\bnothing to do with (?:this|that|the other)",
        r"\b(?:split|spin|branch|fork|hive) (?:this |it )?off\b(?! (?:of|from) (?:main|master))|\bdon'?t mix this\b",
        rf"{LEAD_IN}(?:completely |totally )?{_ASIDE}\b",
        r"\bwhile (?:that|this|it)(?:'?s| is)? (?:one )?(?:running|runs|going|working)\W+(?:also|separately|in para)",
        r"\b(?:keep|handle|treat|do) this (?:one )?(?:separate(?:ly)?|apart|in parallel|on its own)\b",
        r"\b(?:look into|research|work on|investigate|figure out|find out|draft)\b.*\b(?:in parallel|separately)\W*$",
    )
)

_ANAPHOR = re.compile(r"\b(?:it|its|that|those|them|they|this|these|there|instead|else|too|again|he|she|him|her)\b")
# The same words, where they point at nothing.
_DUMMY = re.compile(
    _any(
        r"\bit (?:takes?|like|costs?|mean|possible|true|safe|worth|okay|bad|legal|better) (?:to|that|when|for|if)\b",
        r"\b(?:is|are|was|were) there\b|\bthere(?:'s| is| are)\b|\btoo \w+",
        r"\b(?:this|that|these) (?:week|weekend|year|month|morning|evening|days|summer|winter)\b",
    )
)
_GOES_ON = re.compile(rf"^\W*(?:(?:{_FILLER})\b\W*)*(?:and|but|or|also|what about|how about|what if)\b")
_THINGS = re.compile(
    _any(
        r"\b(?:check ?lists?|(?:to.?do|shopping|packing|grocery) lists?|sticky|post.?it|canvas|charts?|graph|plot)\b",
        r"\b(?:diagram|flow ?chart|mind ?map|snippet|draw|visuali[sz]e|tabulate)\b",
        r"\b(?:make|create|add|put|write|give|show|turn|leave|drop|build|jot|save|need|want|as|into)\b"
        r".*\b(?:notes?|tables?|lists?|cards?|code)\b",
    )
)


class Reference(NamedTuple):
    name: str
    certain: bool
    """It can only mean a conversation, whereas "the cheaper one" may mean anything."""
    pointed: bool
    """It says where the thought should go: "in the ...", "back to ..."."""


class Wording:
    def __init__(self, thought: str) -> None:
        self.text = " ".join(fold(thought[:2000]).replace("’", "'").split())
        self._ascii = thought.replace("’", "").isascii()
        self.words = re.findall(r"\w+", self.text)
        self.subject = subject_words(self.text)

    @property
    def english(self) -> bool:
        common = sum(word in _FUNCTION or word in _GENERIC for word in self.words)
        return (self._ascii and len(self.words) < 5) or common > len(self.words) / 5

    @property
    def references(self) -> list[Reference]:
        found = (match for pattern in _REFERENCES for match in pattern.finditer(self.text))
        return [
            Reference(m["name"], *(bool(m.groupdict().get(mark)) for mark in ("sure", "pointed")))
            for m in found
            if subject_words(m["name"])
        ]

    @property
    def sets_apart(self) -> bool:
        return bool(_APART.search(self.text))

    @property
    def bare(self) -> bool:
        """It has no subject of its own."""
        return not self.subject and sum(word.isdigit() for word in self.words) < 2

    @property
    def slight(self) -> bool:
        """It is so short that it may have no subject, whatever its words."""
        return self.english and (len(self.subject) == 1 or (len(self.subject) == 2 and len(self.words) <= 8))

    @property
    def points_back(self) -> bool:
        """At something said before, and it brings little of its own."""
        return len(self.subject) <= 2 and bool(_ANAPHOR.search(_DUMMY.sub("", self.text)))

    @property
    def goes_on(self) -> bool:
        return len(self.subject) <= 2 and bool(_GOES_ON.match(self.text))

    @property
    def greets(self) -> bool:
        return bool(re.fullmatch(r"(?:hello|hi|hey|good (?:morning|afternoon|evening))(?: there| yuu)?\W*", self.text))

    @property
    def few_words(self) -> bool:
        return len(self.words) <= 5 and len(self.text) <= (32 if self.text.isascii() else 10)

    def asks_for_entity(self) -> bool:
        """Where the wording cannot be read, it may."""
        return bool(_THINGS.search(self.text)) or not self.english


def subject_words(folded: str) -> set[str]:
    """Without their commonest endings. In a script without spaces, each pair of characters counts as a word."""
    words = (word for word in re.findall(r"\w+", folded) if word not in _FUNCTION and word not in _GENERIC)
    found: set[str] = set()
    for word in words:
        if re.search("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]", word):
            found.update(word[n : n + 2] for n in range(max(1, len(word) - 1)))
        elif not word.isdigit():
            found.add(re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e)$", "", word))
    return found
