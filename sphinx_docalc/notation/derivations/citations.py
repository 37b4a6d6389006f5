"""What the words of a reason cite."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

from msgspec import Struct

from sphinx_docalc.errors import InvalidInput
from sphinx_docalc.kernel.moves import Criterion, Rule
from sphinx_docalc.notation.derivations.syntax import Citation
from sphinx_docalc.notation.formulas.context import Context


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE)


_NAME = r"""[`'"]?\w(?:[\w.'-]*\w)?[`'"]?"""
_AND = r" ?(?:, ?and|, ?then|and then|and|then|or|[,&+/]) ?"
_LEMMAS = _words(rf"lemma(?P<plural>s|ta)? (?!above\b|below\b)(?P<names>{_NAME}(?:{_AND}(?!lemma){_NAME})*)")
_NUMERAL = r"(?:\d+(?![.\d]\d)[ab]?|iv|i{1,3}|one|two|three|four|five)\b"
_ORDINAL = r"(?:\d+(?:st|nd|rd|th)|first|second|third|fourth)"
_NUMBERS = {
    **dict.fromkeys(("i", "one", "first"), 1),
    **dict.fromkeys(("ii", "two", "second"), 2),
    **dict.fromkeys(("iii", "three", "third"), 3),
    **dict.fromkeys(("iv", "four", "fourth"), 4),
    "five": 5,
}
_RULES = _words(
    rf"rules?[ _~-]?(?:# ?|no\. ?|number )?(?:\({_NUMERAL}\)|{_NUMERAL})"
    rf"(?:(?:{_AND}| ?- ?| to | )(?:\(\d\)|(?:\d|two|three|ii+)\b)(?!\.\d| times| ?[<>]))*"
    rf"|{_ORDINAL}(?:{_AND}(?:the )?{_ORDINAL})* (?:do[- ]calculus )?rules?"
    r"|(?P<short>(?-i:R)[_.]?\d)"
)
_CHANGE = r"(?:insertion|deletion)(?:(?:/| or | and )deletion)? of (?:an )?"
_RULES_BY_NAME: dict[re.Pattern[str], set[Rule]] = {
    _words(r"(?:conditional )?independence"): {1, 3},
    _words(_CHANGE + "observations?"): {1},
    _words(r"action(?:[/-]| and )observation exchange"): {2},
    _words(_CHANGE + "actions?"): {3},
}
_GRAPH = _words(
    r"(?:truncated |markov |causal )?factori[sz]ation(?: formula)?|g[- ](?:formula|computation)"
    r"|chain rule (?:for|of|in) (?:bayes\w* net\w*|dags?|graphs?)|bayesian network chain rule"
)
_CALCULUS = _words(r"do[- ]?calculus")
_PROBABILITY = _words(
    r"conditioning|condition(?= on)|(?:conditional|total) (?:prob(?:ability|abilities)?|expectations?)"
    r"|marginali[sz](?:ation|ing|e)|(?:chain|product|sum|multiplication) rule"
    r"|bayes(?:'s?)?(?: rule| theorem)?"
    r"|algebra|iterated expectations?|(?:laws?|rules?|axioms) of probability|probability(?: axioms?| theory)?"
)
_CRITERIA = {
    criterion: _words(
        rf"{criterion.value.replace('-', '[- ]?')}(?! paths?)(?: criterion| adjustment| formula)*"
    )
    for criterion in Criterion
}
# "Z blocks the back door" and "this is the back-door formula" cite no criterion.
_MENTION = _words(
    r"(?:block\w*|clos\w+|open|no|is|gives?|gets?|obtains?|yields?|called|derive|prove"
    r"|(?:proof|derivation) of)"
    r"(?: just| exactly| us)?(?: the| an?| all| every| any| pearl's)? (?:back|front)[- ]?door"
    r"|back[- ]?doors? (?:is|are|sets?|stays?|remains?)"
    r"|conditioning on (?:\S+ ){1,4}?(?:blocks|closes|opens|(?:d-)?separates)"
)
# "Not rule 2", "no do-calculus is needed" and "rule 2 fails" cite nothing.
_TOOL = rf"(?:rules? ?{_NUMERAL}(?:{_AND}\d)*|do[- ]?calculus|(?:back|front)[- ]?door(?: criterion)?)"
_USABLE = r"(?:be )?(?:apply|applicable|applied|hold|work|help|needed|used|enough|suffice)"
_REJECTED = _words(
    rf"(?:no|not|nor|without|unlike|rather than|instead of|no need for)(?: by| using)?(?: the)? {_TOOL}"
    rf"|{_TOOL} (?:fails?|(?:(?:is|are|do|does|can|would)(?: ?not|n't)|can't) {_USABLE})"
)
# Beside a numbered rule, these words only describe it.
_GLOSS = re.compile(r"(?i)[(\[](?!and\b)[^()\[\]]*[)\]]|\bthe (?:conditional )?independence")
_HEADING = re.compile(r"(?:step|line) \w{1,3}|(?:by )?(?:the )?do[- ]?calculus", re.IGNORECASE)
_ASSUMPTION = _words(r"assum(?:ptions?|ed)")
_SUBSTITUTION = _words(
    r"substitut\w+|plug\w*|combin\w+|above|earlier|previous|eq(?:uation|n)?s?|\(\d[\d.]*\)"
)
_VARIABLES = re.compile(r"\b(?:on|over|out|for)((?: ?(?:,|and)? \w+'?)+)")
_FILLERS = (
    "by the of and then using use apply applying applied from via with to a an law definition def due per "
    "twice again our pearl s so thus hence therefore now since because as if holds in substitution "
    "let define"
)
FILLERS = frozenset(_FILLERS.split())


class Cited(Struct, frozen=True):
    citation: Citation
    # The words speak of putting in an earlier result.
    substitutes: bool
    # Some of the words say more than what they cite.
    says_more: bool


@lru_cache(maxsize=1024)
def is_citation(words: str) -> bool:
    """Whether these words, all together, cite something that is built in."""
    built_in = (*_CRITERIA.values(), _GRAPH, _CALCULUS, _PROBABILITY, _ASSUMPTION, _RULES, *_RULES_BY_NAME)
    return any(each.fullmatch(words) for each in built_in)


def read_citation(words: str, context: Context) -> Cited:
    text = _Words(words)
    whole = re.fullmatch(rf"(?:(?i:by|from|using) )?(?:the )?({_NAME})[.,]?", words)
    name = whole[1].strip("`'\"") if whole else ""
    if name and not is_citation(name) and context.is_lemma(name):
        return Cited(Citation(lemmas=(name,)), False, False)

    lemmas = tuple(dict.fromkeys(text.lemmas(context)))
    text.hide(_REJECTED)
    text.hide(_MENTION)
    graph, probability = text.take(_GRAPH), text.take(_PROBABILITY)
    if rules := {*text.rules(context)}:
        text.pass_over(_GLOSS, _RULES_BY_NAME)
    rules.update(rule for pattern, named in _RULES_BY_NAME.items() if text.take(pattern) for rule in named)
    criteria = frozenset(criterion for criterion, pattern in _CRITERIA.items() if text.take(pattern))
    # "Rule 2 of the do-calculus" cites rule 2 alone.
    graph |= text.take(_CALCULUS) and not rules and not criteria
    assumption = text.take(_ASSUMPTION)
    substitutes, says_more = bool(_SUBSTITUTION.search(text.rest)), text.says_more(context)
    # "The Markov assumption" and the like may well mean the graph.
    graph |= assumption and says_more and not (rules or criteria or lemmas or probability)
    citation = Citation(frozenset(rules), criteria, lemmas, probability, graph, assumption)
    return Cited(citation, substitutes, says_more)


def _without(pattern: re.Pattern[str], found: re.Match[str]) -> str:
    return pattern.sub("·", found[0])


def is_announced(words: str) -> bool:
    """Whether the citation comes after the first colon, as in "Step 1: rule 2"."""
    heading, _, rest = words.partition(":")
    rest = re.sub(r"(?i)^ ?(?:by |using |apply )?(?:the )?", "", rest)
    return bool(_HEADING.fullmatch(heading) and (_RULES.match(rest) or is_citation(rest)))


class _Words:
    """Each phrase is taken out once it is read, so that `chain rule 2` has no rule 2 in it."""

    def __init__(self, words: str) -> None:
        self.rest = words

    def take(self, pattern: re.Pattern[str]) -> bool:
        self.rest, count = pattern.subn("·", self.rest)
        return bool(count)

    def hide(self, pattern: re.Pattern[str]) -> None:
        """It stays among the author's words, but cites nothing."""
        self.rest = pattern.sub("words", self.rest)

    def pass_over(self, within: re.Pattern[str], patterns: Iterable[re.Pattern[str]]) -> None:
        for pattern in patterns:
            self.rest = within.sub(partial(_without, pattern), self.rest)

    def lemmas(self, context: Context) -> Iterator[str]:
        while found := _LEMMAS.search(self.rest):
            end = found.start("names")
            for at, each in enumerate(re.finditer(rf"(?!(?:and|then|or)\b)(?<!\w){_NAME}", found["names"])):
                name = each[0].strip("`'\"")
                if at and not (context.is_lemma(name) or (found["plural"] and at == 1)):
                    break
                end = found.start("names") + each.end()
                yield name
            self.rest = f"{self.rest[: found.start()]}·{self.rest[end:]}"

    def rules(self, context: Context) -> list[Rule]:
        numbers: list[int] = []

        def read(found: re.Match[str]) -> str:
            if found["short"] and context.names.find(found[0]):
                return found[0]
            text = re.sub(r"1(?: ?- ?| to )3", "1 2 3", found[0].lower())
            words = re.findall(r"\d+|[a-z]+", re.sub(r"rules?", " ", text))
            numbers.extend(
                int(w) if w.isdecimal() else _NUMBERS[w] for w in words if w.isdecimal() or w in _NUMBERS
            )
            return "·"

        self.rest = _RULES.sub(read, self.rest)
        known: dict[int, Rule] = {1: 1, 2: 2, 3: 3}
        if unknown := [number for number in numbers if number not in known]:
            raise InvalidInput(f"there is no rule {unknown[0]}; the do-calculus has rules 1, 2 and 3")
        return [known[number] for number in numbers]

    def says_more(self, context: Context) -> bool:
        def without_variables(found: re.Match[str]) -> str:
            names = [word for word in re.findall(r"\w+", found[1]) if word != "and"]
            return "" if all(map(context.names.find, names)) else found[0]

        return says_something(_VARIABLES.sub(without_variables, self.rest) if "·" in self.rest else self.rest)


def says_something(text: str) -> bool:
    """Whether it has anything beyond small words and the numbers of equations."""
    words = re.findall(r"(?<![\w])[^\W\d_]\w*(?!\.\d)|[=≈]|[-+*/^] ?\d|(?<!-)>|<(?!-)|(?<![\w.])0\.\d", text)
    return any(word.lower() not in FILLERS for word in words)
