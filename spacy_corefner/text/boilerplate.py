"""What a publisher adds to an abstract: section labels and copyright notices."""

import re
from collections.abc import Iterator

from .lexicon import FUNCTION_WORDS

# These are labels with no punctuation too, where the text has several.
_MAIN = (
    "abstract|background|introduction|objectives?|aims?|purposes?|methods?|methodology|results?"
    "|conclusions?|findings|discussion|motivation|summary|interpretation|significance"
)
_OTHER = (
    "design|settings?|participants|patients|subjects|materials?|interventions?|measurements?"
    "|measures?|outcomes?|exposures?|context|importance|relevance|rationale|hypothesis|goals?"
    "|funding|limitations?|implications?|originality|availability|implementation|contact"
    "|registration|evidence|key ?words|highlights|approach|presentation|sources|selection"
    "|extraction|synthesis|criteria|analysis|statement|information|unlabell?ed|recommendations?"
)
_MODIFIER = (
    "main|key|study|research|clinical|trials?|primary|secondary|principal|practical|social|data"
    "|case|level|value|supplementary|graphical|experimental|general|search|collection|recent"
    "|review|report|scope|authors?'?|and|of|the|for"
)
_WORD = f"(?:{_MAIN}|{_OTHER}|{_MODIFIER})"
_JOIN = r"(?:\(s\))?(?:\s?[/&,]\s?|[ \u00a0]{1,2}|\r?\n)"
_OPENING = r"(?=[\sA-Z])(?:^|(?<=[.!?:])|(?<=[.!?][)\"”’])|(?<=\n\n)|(?<=\n\r\n))\s{0,40}"
_LABEL = re.compile(
    rf"{_OPENING}(?=[A-Z])(?P<label>(?i:{_WORD}(?:{_JOIN}{_WORD}){{0,6}})(?:\(s\))?)(?![a-z])"
    # "Results The ..." and "Methods Patients were ..." have one word of label.
    r"(?<!\s[Tt]he)(?<!\s[Ff]or)(?<!\sand|\sAND)(?<!\sof|\sOF)(?!\s{1,2}[a-z])"
    r"(?P<mark>[ \u00a0]?:|\.(?=\s)|[ \u00a0]?[-–—]{1,2}(?=\s|[A-Z][a-z ]))?"
    r"(?=(?P<gap>\s{0,40})(?P<next>\w*))"
)
_CAPITALS = re.compile(rf"{_OPENING}(?P<label>[A-Z]{{4,}}(?:[\s,/&'-]{{1,3}}[A-Z]+){{0,8}}:)\s")
_HAS_MAIN = re.compile(rf"(?i)\b(?:{_MAIN})\b")
_HAS_NOUN = re.compile(rf"(?i)\b(?:{_MAIN}|{_OTHER}|case\sreport)\b")

_YEAR = r"(?:19|20)\d\d"
_SYMBOL = r"(?:\(©\)|[©Ⓒⓒ])"
_NOTICE = re.compile(
    rf"(?=[(©ⒸⓒCcAPT])(?:(?P<symbol>(?:(?:Crown\s+)?(?i:copyright):?\s*)?{_SYMBOL})"
    rf"|(?:Crown\s+)?(?:Copyright|COPYRIGHT):?\s+(?:\([cC]\)|{_YEAR})|\([cC]\)\s*{_YEAR}"
    r"|\(Psyc(?:INFO|Info)\s+Database\s+Record|All\s+[Rr]ights\s+[Rr]eserved|Published\s+by\s"
    r"|This\s+article\s+is\s+protected\s+by\s+copyright)"
)
_SENTENCE = re.compile(r"(?:(?!\n\s*\n)[^.]|\.(?=[a-z\d/])){1,500}(?:\.\)?)?")
_NOTICE_WORDS = re.compile(
    r"the|of|for|by|and|et|al|on|behalf|to|under|exclusive|licen[cs]ee?|part|all|rights|reserved"
    r"|published|authors?|[sc]|d[aeiou]|des|der|e|y|und|für|la|as|trading|an?|or|their|its"
    r"|employer|company|inc|ltd|copyright|group|otherwise|unless|stated|in|text|article"
)
_LEGAL = re.compile(
    r"(?i)rights\s+reserved|creative\s*commons|protected\s+by\s+copyright|open[\s-]+access\s+article"
    r"|\bCC[\s-]BY|commercial\s+(?:re-?)?use|(?:for|see\s+rights\s+and)\s+permissions"
    r"|government\s+work|\bpublished\s+by\s+(?-i:[A-Z])"
)
_AFTER_SENTENCE = re.compile(r"(?:\A\s*|[.!?][)\"”’]?\s*|\n\s*\n\s*)\Z")
_LONGEST_TAIL = 200


def find_boilerplate(text: str) -> list[tuple[int, int]]:
    """The character offsets of each label and notice. They may overlap."""
    return [*_labels(text), *_notices(text)]


def _labels(text: str) -> list[tuple[int, int]]:
    sure: list[tuple[int, int]] = []
    likely: list[tuple[int, int]] = []
    position = 0
    while match := _LABEL.search(text, position):
        position = match.end()
        label, mark, gap, following = match.group("label", "mark", "gap", "next")
        if not _HAS_NOUN.search(label):
            continue
        span = match.start("label"), match.end()
        main = bool(_HAS_MAIN.search(label))
        opens = following[:1].isupper() or following[:1].isdigit()
        starts_clause = following.istitle() and following.lower() in FUNCTION_WORDS
        heading = gap.count("\n") > 1 and span[0] - text.rfind("\n", 0, span[0]) < 4
        # "AbstractYouth is", but hardly "MethodFinder" in the middle of a text.
        glued = not (mark or gap) and following.istitle() and (span[0] == 0 or label.isupper())
        shouted = label.isupper() and following.istitle()
        if (mark or "").endswith(":") and (gap or following[:1].isalpha()):
            (sure if main or label.isupper() else likely).append(span)
        elif main and (heading or glued or shouted or starts_clause or (opens and mark and gap)):
            sure.append(span)
        elif opens and (main or mark or label.isupper() or heading):
            likely.append(span)
    if sum(text[start:end].isupper() for start, end in sure) > 1:
        sure += [match.span("label") for match in _CAPITALS.finditer(text)]
    kinds = {text[start:end].lower() for start, end in sure + likely}
    return sure + likely if len(kinds) > (1 if sure else 2) else sure


def _notices(text: str) -> Iterator[tuple[int, int]]:
    position = 0
    while match := _NOTICE.search(text, position):
        start = match.start()
        alone = _AFTER_SENTENCE.search(text, max(start - 8, 0), start) or start == 0
        dated = match["symbol"] and re.match(rf"\s*{_YEAR}", text[match.end() : match.end() + 8])
        end = _notice_end(text, start) if alone or dated or "Psyc" in match[0] else start
        if alone and dated and start > 0 and len(text) - start < _LONGEST_TAIL and end == start:
            end = len(text)
        if end > start:
            yield start, end
        position = max(end, match.end())


def _notice_end(text: str, start: int) -> int:
    """Past the sentences that hold only names, years and legal phrases."""
    end = position = start
    while sentence := _SENTENCE.match(text, position):
        words = re.findall(r"[^\W\d_]+", sentence[0])
        names = all(not word.islower() or _NOTICE_WORDS.fullmatch(word) for word in words)
        if position > start and len(words) > 4 and sentence[0].isupper():
            names = False  # an abstract in capitals
        if not (names or (_LEGAL.search(sentence[0]) and not text.startswith("Pub", position))):
            break
        position = sentence.end()
        if not re.fullmatch(r"\s+[A-Z]\.", sentence[0]):  # it may be the E of "E. coli"
            end = position
    return end
