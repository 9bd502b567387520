"""Code as tokens, for showing it, and without the data that it may hold."""

import re
from collections.abc import Iterator
from enum import StrEnum
from pathlib import PurePath

from pygments.lexers.python import PythonLexer
from pygments.lexers.r import SLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String

from pyport.sources.notebooks import DOCUMENTS
from pyport.sources.r import document_parts

MASK = "…"
# Fewer digits than this make a setting, such as 0.05 or 1.96, more often than a measurement.
_DATA_DIGITS = 4
_LONGEST_TEXT = 80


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
# What may stand between two elements of a vector, a list, a dict or a table.
_BETWEEN = re.compile(
    r"(?:[\s()\[\]{}+-]|\b(?:NA\w*|None|np\.nan|TRUE|FALSE|True|False|c|list)\b)*+[,:=]"
    r"(?:[\s()\[\]{}+,-]|\b(?:NA\w*|None|np\.nan|TRUE|FALSE|True|False|c|list)\b)*+"
)
_COLLECTIONS = re.compile(r"\b(c|list|dict|tibble|data\.frame|data\.table)$")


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


def without_data(tokens: list[Token]) -> Iterator[Token]:
    """Masks comments, literals that stand in a list, long numbers and long text."""
    listed = _listed_literals(tokens)
    for at, (style, text) in enumerate(tokens):
        is_long = style is Style.TEXT and (
            len(text) > _LONGEST_TEXT or re.search(r"\n|\\n.{4}", text)
        )
        if style is Style.NUMBER:
            is_long = len(re.sub(r"[eE].*|\D", "", text).strip("0")) >= _DATA_DIGITS
        if style is Style.COMMENT or is_long or at in listed:
            text = re.sub(r"\S.*", "# " * text.startswith("#") + MASK, text)
        yield style, text


def code_without_data(code: str, language: str) -> str:
    return "".join(text for _, text in without_data(tokens_of(code, language)))


def _listed_literals(tokens: list[Token]) -> set[int]:
    listed, openings = set[int](), list[bool]()
    last, between = None, ""
    for at, (style, text) in enumerate(tokens):
        if style in (Style.NUMBER, Style.TEXT):
            # Names may stand between the elements of a collection, and of a call they are options.
            gap = re.sub(r"[\w.`]+\s*=", "", between) if openings and openings[-1] else between
            if last is not None and _BETWEEN.fullmatch(gap):
                listed |= {last, at}
            last, between = at, ""
        elif style is not Style.COMMENT:
            for sign in text if style is Style.SIGN else "":
                if sign in "([{":
                    openings.append(bool(_COLLECTIONS.search(between[-12:])))
                elif sign in ")]}" and openings:
                    openings.pop()
            between = (between + text)[-200:]
    return listed
