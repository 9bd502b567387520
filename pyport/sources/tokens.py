"""Code as tokens, for showing it."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import PurePath

from pygments.lexers.python import PythonLexer
from pygments.lexers.r import SLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String

from pyport.sources.notebooks import DOCUMENTS
from pyport.sources.r import document_parts

MASK = "…"


class Style(StrEnum):
    PLAIN = ""
    COMMENT = "comment"
    KEYWORD = "keyword"
    FUNCTION = "function"
    NUMBER = "number"
    TEXT = "text"
    SIGN = "sign"


Token = tuple[Style, str]

_STYLES = [
    (Comment, Style.COMMENT),
    (String.Doc, Style.COMMENT),
    (String, Style.TEXT),
    (Number, Style.NUMBER),
    (Keyword, Style.KEYWORD),
    (Operator.Word, Style.KEYWORD),
    (Name.Function, Style.FUNCTION),
    (Name.Builtin, Style.FUNCTION),
    (Punctuation, Style.SIGN),
]
_LEXERS = {"r": SLexer(), "python": PythonLexer()}


def tokens_of(code: str, language: str, file: str = "") -> list[Token]:
    """They add up to `code`. The prose of a document counts as a comment."""
    if PurePath(file).suffix.lower() not in DOCUMENTS:
        return [*_lexed(code, language)]
    tokens: list[Token] = []
    for engine, part in document_parts(code):
        tokens += _lexed(part, engine) if engine in _LEXERS else [(Style.COMMENT, part)]
        tokens.append((Style.PLAIN, "\n"))
    return tokens[:-1]


def _lexed(code: str, language: str) -> Iterator[Token]:
    style, parts = Style.PLAIN, list[str]()
    for _, kind, text in _LEXERS[language].get_tokens_unprocessed(code):
        own = next((style for parent, style in _STYLES if kind in parent), Style.PLAIN)
        # A lexer takes a string apart, at its quotes and escapes.
        if parts and not (own is style is Style.TEXT):
            yield style, "".join(parts)
            parts = []
        style = own
        parts.append(text)
    yield style, "".join(parts)
