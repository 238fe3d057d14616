"""BibTeX, entry by entry. Scopus escapes nothing, so `%` and `$` in a value are ordinary text."""

import re
from collections.abc import Iterator

from ..errors import CorefnerError
from ..files.limits import DEEPEST_NESTING, LONGEST_RECORD, TOO_DEEP, TOO_LONG
from ..files.source import Source
from ..records.record import Record
from ..text.latex import find_formulas, with_accents
from .fields import fold, to_paper

ENTRY = re.compile(r"[ \t]*@[ \t]*([A-Za-z]+)[ \t]*(?:\{|\((?=[^\s,]*,|\w+\s*=|\s*$)|$)")
_NEXT_ENTRY = re.compile(r"@\s*([A-Za-z]+)\s*([{(])")
_KEY = re.compile(r"[^,={}]*,|[^,={}()]*(?=[})])|")
_GAP = re.compile(r"(?:[\s,]+|%.*)*+")
_NAME = re.compile(r"([^=,{}\"\n]{1,100}+)\s*=")
_PART = re.compile(r"\s*(?:([{\"])|([^\s,#{}\")]*))")
_JOIN = re.compile(r"\s*#")
# BibTeX itself counts a brace after a backslash, and the programs that write it do not.
_BRACES = (re.compile(r"\\.|[{}\"]"), re.compile(r"[{}\"]"))
_SYMBOLS = {
    **{"textless": "<", "textgreater": ">", "textbackslash": "\\", "textasciitilde": "~"},
    **{"textendash": "–", "textemdash": "—", "textcopyright": "©", "copyright": "©"},
    **{"textquoteright": "’", "textquoteleft": "‘", "textquotesingle": "'", "textdegree": "°"},
    **{"ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "aa": "å", "AA": "Å", "ae": "æ"},
}
_ESCAPE = re.compile(r"\{\\([%&#_$])\}|\\([%&#_$])|\{([\[\]]|''|``)\}")
_SYMBOL = re.compile(rf"\{{\\({'|'.join(_SYMBOLS)})\}}|\\({'|'.join(_SYMBOLS)})(?:\{{\}}|\b ?)")
# Braces that keep a word's capitals, and are no command's argument.
_PROTECTED = re.compile(r"(\\[A-Za-z]+|[\\^_}])?\{+([^\W\d_][^{}\\]{0,80})\}+")


class _Malformed(Exception):
    pass


def read(source: Source) -> Iterator[Record | CorefnerError]:
    macros: dict[str, str] = {}
    for line, text in _entries(source):
        if text is None:
            yield source.error(line, TOO_LONG)
            continue
        position = counted = 0
        while entry := _NEXT_ENTRY.search(text, position):
            line, counted = line + text.count("\n", counted, entry.start()), entry.start()
            kind, position = entry[1].lower(), entry.end()
            commented = "%" in text[max(counted - 8, 0) : counted].rpartition("\n")[2]
            if kind in ("comment", "preamble") or commented:
                continue
            try:
                fields, position = _parse(text, entry, macros)
            except _Malformed as error:
                yield source.error(line, error)
                break
            if kind == "string":
                macros |= fields
            else:
                yield to_paper(_Unescaped(fields), source, line)


def _entries(source: Source) -> Iterator[tuple[int, str | None]]:
    """The text from each line that opens an entry to the next, or None if that is too long."""
    first, length = 1, 0
    lines: list[str] = []
    for number, line in source.lines():
        if "@" in line and ENTRY.match(line):
            yield first, "\n".join(lines) if length <= LONGEST_RECORD else None
            first, length, lines = number, 0, []
        if (length := length + len(line) + 8) <= LONGEST_RECORD:
            lines.append(line)
    yield first, "\n".join(lines) if length <= LONGEST_RECORD else None


def _parse(text: str, entry: re.Match[str], macros: dict[str, str]) -> tuple[dict[str, str], int]:
    try:
        return _fields(text, entry, macros, _BRACES[0])
    except _Malformed:
        return _fields(text, entry, macros, _BRACES[1])


def _fields(
    text: str, entry: re.Match[str], macros: dict[str, str], braces: re.Pattern[str]
) -> tuple[dict[str, str], int]:
    fields: dict[str, str] = {}
    position = _past(_KEY, text, entry.end())
    while True:
        position = _past(_GAP, text, position)
        if text.startswith("}" if entry[2] == "{" else ")", position):
            # One brace too many in a value would end the entry early, and cut the value.
            if _NAME.match(text, _past(_GAP, text, position + 1)) and text[position + 1] == ",":
                raise _Malformed("the braces of this entry do not pair up")
            return fields, position + 1
        if position == len(text):
            raise _Malformed("this entry is never closed; is a brace missing?")
        if not (name := _NAME.match(text, position)):
            found = text[position : position + 30].split("\n")[0]
            raise _Malformed(f'expected "name = {{value}}" in this entry, found "{found}"')
        value, position = _value(text, name.end(), macros, braces)
        fields[fold(name[1])] = fields.get(fold(name[1])) or value


def _past(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _value(
    text: str, position: int, macros: dict[str, str], braces: re.Pattern[str]
) -> tuple[str, int]:
    parts = []
    length = 0
    while part := _PART.match(text, position):
        if part[1]:
            position = _closing(text, part.end(), part[1], braces) + 1
            parts.append(text[part.end() : position - 1])
        else:
            position = part.end()
            parts.append(macros.get(fold(part[2]), part[2]))
        if (length := length + len(parts[-1])) > LONGEST_RECORD:  # macros can double each other
            raise _Malformed(TOO_LONG)
        if not (join := _JOIN.match(text, position)):
            break
        position = join.end()
    return "".join(parts), position


def _closing(text: str, start: int, opener: str, braces: re.Pattern[str]) -> int:
    depth = 0
    for mark in braces.finditer(text, start):
        if depth == 0 and mark[0] == ("}" if opener == "{" else '"'):
            return mark.start()
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth > DEEPEST_NESTING:
            raise _Malformed(TOO_DEEP)
    raise _Malformed("a value in this entry is never closed; is a brace missing?")


class _Unescaped(dict[str, str]):
    """Only the few fields that are asked for are worth the work."""

    def get(self, name: str, default: str = "") -> str:  # type: ignore[override]
        return _unescape(self[name]) if name in self else default


def _unescape(value: str) -> str:
    """Undo the wrapping, and the escapes outside formulas. Other LaTeX stays."""
    value = " ".join(filter(None, map(str.strip, value.split("\n"))))
    if "{" not in value and "\\" not in value:
        return value
    if value.startswith("{") and _is_one_group(value):  # Web of Science doubles its braces
        value = value[1:-1]
    parts = []
    position = 0
    for start, end in [*find_formulas(value), (len(value), len(value))]:
        prose = _ESCAPE.sub(lambda m: m[m.lastindex or 0], value[position:start])
        prose = _PROTECTED.sub(_unprotected, with_accents(prose))
        parts += [_SYMBOL.sub(lambda m: _SYMBOLS[m[1] or m[2]], prose), value[start:end]]
        position = end
    return "".join(parts)


def _is_one_group(value: str) -> bool:
    try:
        return _closing(value, 1, "{", _BRACES[0]) == len(value) - 1
    except _Malformed:
        return False


def _unprotected(match: re.Match[str]) -> str:
    balanced = match[0].count("{") == match[0].count("}")
    return match[2] if balanced and not match[1] and not match[2].islower() else match[0]
