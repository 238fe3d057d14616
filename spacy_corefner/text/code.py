"""Source code within a text, whose words are no prose."""

import re
from bisect import bisect

_CODE = re.compile(
    r"""
    ^[ \t>]*(?P<fence>```+|~~~+)[^`\n]*\n (?s:.*?) (?:^[ \t>]*(?P=fence)|\Z)
    | <pre\b (?s:.*?) (?:</pre>|\Z)
    | ^[ \t]*(?:>>>|\$)[ ][^\d\s][^$\n]*$  # after a prompt
    # Indented lines after a blank one. Prose is indented too, so they need a sign of code.
    | (?<=\n\n)(?P<indented>(?:(?:[ ]{4}|\t).*(?:\n|\Z))+)
    # Not the quotation marks of LaTeX, as in `this' and ``that''.
    | (?P<inline>(?<![`\w])`(?:(?!\w'[\s.,])[^`\n]){1,200}`(?!`) | <code\b[^<]{0,400}</code>)
    """,
    re.VERBOSE | re.MULTILINE,
)
_SIGN = re.compile(r"`|~~~|<pre|<code|>>>|^[ \t]*\$ |\n\n[ \t]", re.MULTILINE)
_STATEMENT = re.compile(r"\w\(.{0,200}\)[:;]?$|^[ \t]*[\w.]+ = |[{}]$|\);$", re.MULTILINE)


class Code:
    """Where a text has blocks of code, and code within a line, as Markdown and HTML mark them."""

    def __init__(self, text: str) -> None:
        self._blocks: list[int] = []  # the start and the end of each, in turn
        self._inline: list[int] = []
        for found in _CODE.finditer(text) if _SIGN.search(text) else ():
            if not found["indented"] or _STATEMENT.search(found[0]):
                (self._inline if found["inline"] else self._blocks).extend(found.span())

    def __bool__(self) -> bool:
        return bool(self._blocks or self._inline)

    def in_block(self, character: int) -> bool:
        return bisect(self._blocks, character) % 2 == 1

    def holds(self, character: int) -> bool:
        return self.in_block(character) or bisect(self._inline, character) % 2 == 1
