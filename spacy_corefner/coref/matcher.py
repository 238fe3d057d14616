"""Clusters without a model: repeated names, their short forms, and acronyms."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc

from ..concepts.abbreviations import find_definitions
from ..records.clusters import Bounds, merge_groups
from ..text.capitals import Capitals
from ..text.genders import SEX_OF_TITLE
from ..text.lexicon import FUNCTION_WORDS
from ..text.plurals import singular, singular_short_form
from ..text.reading import Reading
from ..text.spans import covering
from ..text.tags import ADJECTIVES, NOUNS
from ..text.vocabulary import prefers_lower_case
from ..text.wordlists import GENERIC_NOUNS, TITLES, words
from ..text.words import Word, is_bare_formula

Key = tuple[str, ...]

_LONGEST_NAME = 10
_LINKS = words("of & - de del della da di du van von der den bin al la le")
_COMPANIES = words("ltd inc corp corporation co company plc llc gmbh ag sa nv group holdings")
# A name with one of these is no person's, so its first or last word alone is something else.
_NOT_PERSONAL = _COMPANIES | words(
    "of & academy act agency airlines airport army association avenue award bank bay beach board "
    "bridge center centre church city club coast college commission committee council county court "
    "cup department district east eastern empire football force foundation fund games great gulf "
    "hospital hotel house institute international island islands journal kingdom lake latin "
    "league library los ministry mount museum national network new news north northern ocean "
    "office park party press prize province region republic river road saint san school sea "
    "service society south southern square st state states station street times union united "
    "university valley war west western central peninsula"
)
_DATES = words(
    "monday tuesday wednesday thursday friday saturday sunday january february march july "
    "september october november december"
)
_POINTERS = words("fig figure table section chapter eq equation theorem appendix")


class _Name(NamedTuple):
    bounds: Bounds
    key: Key
    sex: str = ""  # as a title shows it
    after_the: bool = False


def match_names(reading: Reading) -> list[list[Bounds]]:
    """Clusters of two or more mentions, in text order. No mention is in two of them."""
    doc, text = reading.doc, reading.words
    headlines = list(_headlines(text))
    hidden = {i for start, end in headlines for i in range(start, end)}
    names = list(_names(reading, hidden))
    known = {name.key for name in names}
    known |= {(word,) for key in known if _is_personal(key) for word in (key[0], key[-1])}
    known |= {key[:-1] for key in known if key[-1] in _COMPANIES}
    for start, end in headlines:
        names += _headline_names(text[start:end], known)
    groups = [*_link(names), *_defined_terms(doc, text)]
    return sorted(sorted(group) for group in merge_groups(groups) if len(group) > 1)


def _fold(word: str) -> str:
    """Case tells short words apart (US and Us, CO and Co), and not longer ones."""
    word = singular_short_form(word).replace(".", "")
    return word if word.isupper() and 1 < len(word) <= 3 else word.lower()


def _headlines(text: list[Word]) -> Iterator[tuple[int, int]]:
    """Runs of words in capitals, where a capital marks no name."""
    start = 0
    for i in range(len(text) + 1):
        if i == len(text) or not (text[i].text.isupper() or text[i].text in ("'S", "-")):
            if i - start > 1:
                run = [word.text for word in text[start:i] if word.text.isalpha()]
                if len(run) > 1 and max(map(len, run)) > 3 and (len(run) > 2 or i - start == 2):
                    yield start, i
            start = i + 1


def _headline_names(run: list[Word], known: set[Key]) -> Iterator[_Name]:
    """The longest names in a headline that the rest of the text has too."""
    start, found = 0, False
    while start < len(run):
        for end in range(min(start + _LONGEST_NAME, len(run)), start, -1):
            key = tuple(_fold(word.text) for word in run[start:end])
            if key in known or (key := tuple(word.lower() for word in key)) in known:
                yield _Name((run[start].start, run[end - 1].end), key)
                start, found = end - 1, True
                break
        start += 1
    if not found and len(run) <= 3:  # NASA JPL
        yield _Name((run[0].start, run[-1].end), tuple(_fold(word.text) for word in run))


def _names(reading: Reading, hidden: set[int]) -> Iterator[_Name]:
    doc, text, capitals = reading.doc, reading.words, Capitals(reading)
    capital = [
        not word.text.islower() and i not in hidden and _is_capitalised(doc, word)
        for i, word in enumerate(text)
    ]
    end = 0
    for start in range(len(text)):
        if start < end or not capital[start]:
            continue
        end = start + 1
        while step := _continuation(text, capital, end):
            end += step
        if name := _trimmed(doc, text[start:end], capitals):
            whole = start > 0 and name.bounds[0] == text[start].start
            yield name._replace(after_the=whole and text[start - 1].text in ("the", "The"))


def _is_capitalised(doc: Doc, word: Word) -> bool:
    lower = word.text.lower()
    if lower == word.text or lower in _DATES or lower.rstrip(".") in _POINTERS:
        return False
    if lower in FUNCTION_WORDS and (len(lower) == 1 or not word.text.isupper()):
        return False
    return not is_bare_formula(doc[word.start : word.end].text)


def _continuation(text: list[Word], capital: list[bool], end: int) -> int:
    """How many more words belong to a name that has come as far as `end`."""
    last = text[end - 1]
    ahead = [word.text for word in text[end : end + 3] if word.sentence == last.sentence]
    closed = last.text.endswith(".") and _fold(last.text) in _COMPANIES
    if not ahead or closed:
        return 0
    if ahead[0] == "-" and text[end].spaced:
        return 0
    if ahead[0] == "-" and ahead[1:] and ahead[1].isdigit():  # GPT-4
        return 2
    if ahead[0].isdigit() and len(ahead[0]) <= 3 and last.text.isalpha():  # Apollo 11
        counts = ahead[1:] and (ahead[1] in "%-" or singular(ahead[1]) != ahead[1])
        return 0 if counts else 1
    for step, word in enumerate(ahead):
        if capital[end + step]:
            # "Bank of Norway" is one name, and "Edda Marsh of Oslo" two.
            linked = "of" not in ahead[:step] or _fold(last.text) in _NOT_PERSONAL
            return step + 1 if linked else 0
        if word not in _LINKS:
            break
    return 0


def _trimmed(doc: Doc, run: list[Word], capitals: Capitals) -> _Name | None:
    """The name in a run of capitalised words, less a sentence's first word and any title."""
    key = [_fold(word.text) for word in run]
    first, sex = 0, ""
    opens_title = len(run) > 1 and (key[0] in _NOT_PERSONAL or key[-1] in _NOT_PERSONAL)
    tag = capitals.reading.tag_at(run[0].start)
    if capitals.is_common(doc[run[0].start]) and not (opens_title and _can_open_title(key[0], tag)):
        first = 1
    for i in range(len(key) - 1):
        if key[i].lower() in TITLES and (key[i] != "general" or i):
            first, sex = i + 1, SEX_OF_TITLE.get(key[i], sex)
    while first < len(run) and run[first].text in _LINKS:
        first += 1
    name = tuple(key[first:])
    if len(name) == 1 and (len(name[0]) == 1 or name[0] in TITLES or name[0].isdigit()):
        return None
    if not 0 < len(name) <= _LONGEST_NAME:
        return None
    return _Name((run[first].start, run[-1].end), name, sex)


def _can_open_title(word: str, tag: str) -> bool:
    return word in _NOT_PERSONAL or tag in NOUNS | ADJECTIVES


def _is_personal(key: Key) -> bool:
    plain = all(word.islower() or word == "-" for word in key) and "-" not in key[1:2]
    term = singular(key[-1]) in GENERIC_NOUNS or all(map(prefers_lower_case, key))
    return 2 <= len(key) <= 5 and plain and not term and _NOT_PERSONAL.isdisjoint(key)


def _link(names: list[_Name]) -> list[list[Bounds]]:
    """Group the names. A short form goes with the one full name that fits; if two do, nowhere."""
    keys = dict.fromkeys(name.key for name in names)
    # No person is always "the".
    people = {name.key for name in names if not name.after_the and _is_personal(name.key)}
    # Short forms to full names, the surest kind first.
    surnames, others = defaultdict[Key, set[Key]](set), defaultdict[Key, set[Key]](set)
    for key in keys:
        if key in people:
            full = key
            if len(key) > 2:  # with a middle name, or a word before it
                full = next((k for k in ((key[0], key[-1]), key[-2:]) if k in keys), key)
                others[key].add(full)
            for start in range(1, len(key)):
                if key[start:] != full:
                    surnames[key[start:]].add(full)
            if full[0] == key[0]:
                others[key[:1]].add(full)
        elif len(key) > 1 and key[-1].lower() in _COMPANIES:
            others[key[:-1]].add(key)
        initials = "".join(word[0] for word in key if word not in _LINKS)
        if len(initials) > 2 or (len(initials) == 2 and key not in people):
            others[(_fold(initials.upper()),)].add(key)
    sexes = defaultdict(set)
    for name in names:
        if name.sex:
            sexes[name.key].add(name.sex)
    groups = defaultdict(list)
    for bounds, key, sex, _ in names:
        fits = surnames.get(key) or others.get(key) or {key}
        if len(sexes[key]) > 1:  # Mr Marsh and Mrs Marsh
            if sex:
                groups[key, sex].append(bounds)
        elif len(fits) == 1:
            groups[next(iter(fits)), ""].append(bounds)
    return list(groups.values())


def _defined_terms(doc: Doc, text: list[Word]) -> list[list[Bounds]]:
    """Each abbreviation that the text defines, with every use of either form."""
    pairs = [[covering(doc, form) for form in pair] for pair in find_definitions(doc.text)]
    if not pairs:
        return []
    place = {word.start: i for i, word in enumerate(text)}
    exact = [singular_short_form(word.text) for word in text]
    loose = [singular(word.text.lower()) for word in text]
    meanings: dict[Key, set[Key]] = defaultdict(set)
    groups: dict[Key, list[Bounds]] = defaultdict(list)
    for short, long in pairs:
        shorts, longs = ([place[t.i] for t in span if t.i in place] for span in (short, long))
        if shorts and longs:
            term = tuple(loose[i] for i in longs)
            meanings[tuple(exact[i] for i in shorts)].add(term)
            groups[term] += [(short.start, short.end), (long.start, long.end)]
    short_forms = {form: next(iter(terms)) for form, terms in meanings.items() if len(terms) == 1}
    for forms, seen in ((short_forms, exact), ({term: term for term in groups}, loose)):
        lengths = defaultdict(set)
        for form in forms:
            lengths[form[0]].add(len(form))
        for i, word in enumerate(seen):
            for length in lengths.get(word, ()):
                if (term := forms.get(tuple(seen[i : i + length]), ())) and i + length <= len(text):
                    groups[term].append((text[i].start, text[i + length - 1].end))
    return list(groups.values())
