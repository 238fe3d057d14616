"""Inline LaTeX: where the formulas are, and how the text reads without its markup."""

import re
import unicodedata

from .markup import without_marks

# Dollars pair up within a paragraph, and the bound keeps a stray one from costing a long search.
_BODY = r"((?:(?!\n\s*\n)[^$]){1,600}?)"
_FORMULA = re.compile(rf"(?<!\\)\$\${_BODY}\$\$|(?<!\\)\${_BODY}(?<!\\)\$|\\\({_BODY}\\\)")
_MATH_SIGN = re.compile(r"[\\^_{=]")
_COMMAND = re.compile(r"\\([A-Za-z]+)|\\(.)", re.DOTALL)
_ACCENT = re.compile(
    r"(\{)?\\(?:([\"'`^~])|([cvuH])(?=[ {]) ?)(?:\{(\\i|[A-Za-z])\}|(\\i\b|[A-Za-z]))(?(1)\})"
)
_REFERENCE = re.compile(r"\\(?:cite[a-z]*|(?:eq)?ref|label)\{[^}]*\}?")
_ACCENTS = {'"': "\u0308", "'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303"}
_ACCENTS |= {"c": "\u0327", "v": "\u030c", "u": "\u0306", "H": "\u030b"}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon phi chi psi omega"
)
# The name of each small Greek letter, to the letter.
GREEK = {name: chr(ord("α") + i) for i, name in enumerate(_GREEK.split())}
_GREEK_LETTER = re.compile(rf"(\{{)?\\(?i:{'|'.join(GREEK)})(?![A-Za-z])(?(1)\}})")
_SYMBOLS = {
    **GREEK,
    **{name.title(): letter.upper() for name, letter in GREEK.items()},
    **{f"var{name}": GREEK[name] for name in ("epsilon", "phi", "theta", "rho")},
    **dict.fromkeys(["le", "leq", "lesssim"], "≤"),
    **dict.fromkeys(["ge", "geq", "gtrsim"], "≥"),
    **dict.fromkeys(["sim", "simeq", "approx"], "~"),
    **dict.fromkeys(["to", "rightarrow"], "→"),
    **{"times": "×", "pm": "±", "infty": "∞", "ell": "l", "circ": "°", "odot": "⊙", "cdot": "·"},
}
_FRACTION = re.compile(r"\\[dt]?frac\s*(\{[^{}]*\}|\w)\s*(\{[^{}]*\}|\w)")
_SIGNS = {
    **{"in": "∈", "int": "∫", "sqrt": "√", "sum": "∑", "prod": "∏", "partial": "∂", "nabla": "∇"},
    **{"cap": "∩", "cup": "∪", "subset": "⊂", "subseteq": "⊆", "otimes": "⊗", "oplus": "⊕"},
    **{"neq": "≠", "ll": "≪", "gg": "≫", "propto": "∝", "langle": "⟨", "rangle": "⟩", "AA": "Å"},
}
_SIGN = re.compile(rf"\\({'|'.join(_SIGNS)})(?![A-Za-z])(~?)")
# Commands that set a font, a space or an accent, and stand for no character.
_STYLE = re.compile(
    r"(?:math|text)[a-z]*|emph|em|it|bf|rm|sl|sc|tt|cal|bm|boldsymbol|mbox|hbox|operatorname|left"
    r"|right|q?quad|(?:wide)?(?:hat|tilde)|bar|overline|vec|dot|ensuremath|url|footnote|Bbb|frak"
)
_LETTERS = {
    **{"textless": "<", "textgreater": ">", "textbackslash": "\\", "textasciitilde": "~"},
    **{"textendash": "–", "textemdash": "—", "textcopyright": "©", "copyright": "©"},
    **{"textquoteright": "’", "textquoteleft": "‘", "textquotesingle": "'", "textdegree": "°"},
    **{"ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "aa": "å", "AA": "Å", "ae": "æ"},
}
_ESCAPE = re.compile(r"\{\\([%&#_$])\}|\\([%&#_$])|\{([\[\]]|''|``)\}")
_LETTER = re.compile(rf"\{{\\({'|'.join(_LETTERS)})\}}|\\({'|'.join(_LETTERS)})(?:\{{\}}|\b ?)")
# Braces that keep a word's capitals, and are no command's argument.
_PROTECTED = re.compile(r"(\\[A-Za-z]+|[\\^_}])?\{+([^\W\d_][^{}\\]{0,80})\}+")


def find_formulas(text: str) -> list[tuple[int, int]]:
    """The character offsets of each formula with its delimiters. Sums of money are none."""
    if "$" not in text and "\\(" not in text:
        return []
    found = []
    position = 0
    while match := _FORMULA.search(text, position):
        if match[2] is None or _is_math(match[2], text[match.end() : match.end() + 1]):
            found.append(match.span())
            position = match.end()
        else:
            position = match.start() + 1
    return found


def _is_math(body: str, following: str) -> bool:
    if _MATH_SIGN.search(body):
        return True
    if not re.search(r"[A-Za-z]{2}", body):
        return bool(re.search(r"[A-Za-z<>]", body)) or not following.isdigit()
    return body == body.strip() and not following.isdigit() and len(body.split()) < 8


def _command(match: re.Match[str]) -> str:
    name, sign = match.groups()
    if name is None:
        return sign if sign in "%&#$_" else ""
    return "" if _STYLE.fullmatch(name) else _SYMBOLS.get(name, name)


def find_letters(text: str) -> list[tuple[int, int]]:
    """The character offsets of each Greek or accented letter that a command stands for."""
    patterns = (_ACCENT, _GREEK_LETTER) if "\\" in text else ()
    return [found.span() for pattern in patterns for found in pattern.finditer(text)]


def with_accents(text: str) -> str:
    """`Nystr\\"om` and `Nystr{\\"{o}}m` as `Nyström`."""
    return _ACCENT.sub(
        lambda m: unicodedata.normalize("NFC", (m[4] or m[5])[-1] + _ACCENTS[m[2] or m[3]]), text
    )


def unescaped(text: str) -> str:
    """Without the escapes outside formulas, as in a value of BibTeX. Other LaTeX stays."""
    if "{" not in text and "\\" not in text:
        return text
    parts = []
    position = 0
    for start, end in [*find_formulas(text), (len(text), len(text))]:
        prose = _ESCAPE.sub(lambda m: m[m.lastindex or 0], text[position:start])
        prose = _PROTECTED.sub(_unprotected, with_accents(prose))
        parts += [_LETTER.sub(lambda m: _LETTERS[m[1] or m[2]], prose), text[start:end]]
        position = end
    return "".join(parts)


def _unprotected(match: re.Match[str]) -> str:
    balanced = match[0].count("{") == match[0].count("}")
    return match[2] if balanced and not match[1] and not match[2].islower() else match[0]


def _without_commands(text: str) -> str:
    text = with_accents(_REFERENCE.sub("", text))
    return _COMMAND.sub(_command, text).replace("{", "").replace("}", "")


def with_signs(text: str) -> str:
    """Fractions and operators as a reader writes them. The models were trained without this."""
    text = _FRACTION.sub(lambda m: f"{{{_grouped(m[1])}/{_grouped(m[2])}}}", text)
    return _SIGN.sub(lambda m: f"{{{_SIGNS[m[1]]}}}{' ' * len(m[2])}", text)


def _grouped(term: str) -> str:
    return f"({term})" if re.search("[-+]", term) else term


def plain_formula(formula: str) -> str:
    """`$\\alpha_{2}$` as `α2`."""
    return re.sub(r"[\s_^]", "", _without_commands(formula.strip("$")))


def plain_text(text: str, longest_formula: int | None = None) -> str:
    """The text with no markup and single spaces. A formula that is too long reads as `X`."""
    text = without_marks(text)
    parts = []
    position = 0
    for start, end in find_formulas(text):
        formula = plain_formula(text[start:end])
        too_long = longest_formula is not None and len(formula) > longest_formula
        parts += [_without_commands(text[position:start]), "X" if too_long else formula]
        position = end
    parts.append(_without_commands(text[position:]))
    return " ".join(unicodedata.normalize("NFC", "".join(parts)).split())


def without_formulas(text: str) -> str:
    """The text with a space in the place of each formula."""
    for start, end in reversed(find_formulas(text)):
        text = f"{text[:start]} {text[end:]}"
    return text
