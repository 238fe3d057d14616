"""Whether a capital letter marks a name or only the start of a sentence."""

from functools import cached_property

from spacy.tokens import Span, Token

from .lexicon import FUNCTION_WORDS
from .plurals import singular
from .reading import Reading
from .tags import NAMES
from .wordlists import words
from .words import RUNS_ON

_NAME_LABELS = words("PER PERSON ORG LOC GPE NORP FAC MISC PRODUCT EVENT WORK_OF_ART LANGUAGE")
_OPENING_MARKS = words("\" ' ` `` ( [ * • - – — #")


class Capitals:
    """What one Doc shows about its own words' capitals."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading

    def opens_sentence(self, token: Token) -> bool:
        """Whether any word would have a capital here."""
        place = self.reading.word_at(token.i)
        return place is not None and self._opens(place)

    def _opens(self, place: int) -> bool:
        found, opens = self.reading.words, self.reading.opens
        for i in range(place, max(place - 4, -1), -1):
            before = found[i - 1].text
            if opens[i] or before == ":" or (found[i].gap != RUNS_ON and before[-1] != "."):
                return True
            if before not in _OPENING_MARKS:
                return before == "," and found[i].text == '"' and i < place  # she said, "The ...
        return False

    @cached_property
    def _seen(self) -> tuple[set[str], set[str]]:
        """The words seen in lower case, and those seen with a capital in mid-sentence."""
        texts = [word.text for word in self.reading.words]
        capital = {text for i, text in enumerate(texts) if text.istitle() and not self._opens(i)}
        return {singular(text) for text in set(texts) if text.islower()}, capital

    def is_name(self, token: Token) -> bool:
        """Whether the entities, the rest of the text or its tag show the word to be a name."""
        if token.ent_type_ in _NAME_LABELS:
            return True
        lower, capital = self._seen
        tagged = self.reading.tag_at(token.i) in NAMES
        return (tagged or token.text in capital) and singular(token.lower_) not in lower

    def is_common(self, token: Token) -> bool:
        """Whether the word has a capital only for its place."""
        text, lower = token.text, token.text.lower()
        if text == "I" or not text[:1].isupper() or text[1:] != lower[1:]:
            return False
        if not self.opens_sentence(token):
            return False
        if lower in FUNCTION_WORDS:
            return True
        symbol = len(text) <= 2 and self.reading.tag_at(token.i).startswith("NN")  # Fe
        return text.isalpha() and not symbol and not self.is_name(token)

    def name(self, span: Span, name: str) -> str:
        """The span's name without the capital that only its place gave it, where that is safe."""
        first, *rest = name.split() or [""]
        if not first[:1].isupper() or not first.startswith(span[0].text):
            return name
        # In "Solar Orbiter" and "Bank of Norway" the first word is part of a title.
        if any(word.istitle() and len(word) > 2 for word in rest) or not self.is_common(span[0]):
            return name
        return name if span[0].lower_ in FUNCTION_WORDS else name[0].lower() + name[1:]
