"""Code without the data that may be typed into it. A literal stays only if it is plainly none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyport.sources.tokens import MASK, Style, Token, tokens_of

# Arguments that choose a method or a precision, and are the likeliest to be wrong in a port.
_OPTIONS = """
adjust alpha alternative ascending autolag axis bias byrow center closed conf.level continuity
correct correction cov_type ddof decimals decreasing degree digits dropna dtype equal_var exact
family fisher how inclusive include.lowest include_lowest inplace interpolation keep kind link
lower.tail method min_periods na.last na.rm na_action na_position na_rm nan_policy normalize
observed paired right scale. side skipna sort ties.method type use var.equal index header row.names
"""
_OPTION = re.compile(rf"[(,]\s*({'|'.join(map(re.escape, _OPTIONS.split()))})\s*=\s*-?$")
_CHOICE = re.compile(r"""["']([a-z][a-z\d_. -]{0,30}|HC\d)["']|\d|0?\.\d{1,3}|1\.0""")
_CONSTANTS = {"TRUE", "FALSE", "T", "F", "True", "False", "None", "NULL"}
_IN_FORMULA = re.compile(r"(?:[\w)\]] *(?:[-+*/^]|\*\*) *|[\w)\]]\[-?)$")
_LITERAL = re.compile(r"""\s*(?:=|<-)\s*(?:[\w.]*[(\[{]\s*)*[-+]?[\d"'.]""")
_NAME = re.compile(r"`[^`]*`|[^\W\d][\w.]*")
_WORD = re.compile(r"[^\W_]+")
_SHORTEST_WITHIN = 5  # letters, for a word to be told inside a longer one


def words_of(text: str) -> list[str]:
    return _WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())


@dataclass(frozen=True)
class Privacy:
    """`words` occur in the data, and `typed_in` are names that the code gives to data.

    `columns` are those of tables that were read or computed. `functions` are the user's own, and
    `spelled` all the names in the code.
    """

    words: frozenset[str] = frozenset()
    typed_in: frozenset[str] = frozenset()
    columns: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    spelled: frozenset[str] = frozenset()

    def tells(self, name: str) -> bool:
        """Whether a name may say something of the data."""
        if name.strip("`") in self.columns:
            return False
        parts = (
            word[start:end]
            for word in words_of(name[:200])
            for start in range(len(word))
            for end in range(start + _SHORTEST_WITHIN, len(word) + 1)
        )
        is_numbered = bool(re.search(r"\d{3}", name))
        is_in_data = not self.words.isdisjoint([*words_of(name), *parts])
        return is_numbered or is_in_data or name.strip("`") in self.typed_in

    def prose(self, text: str) -> str:
        """A user's own words, less their numbers and what the data say."""
        return re.sub(
            r"[\w.]*\w",
            lambda w: MASK if re.search(r"\d", w[0]) or self.tells(w[0]) else w[0],
            text,
        )

    def code(self, code: str, language: str) -> str:
        return "".join(text for _, text in self.masked(tokens_of(code, language), language))

    def masked(self, tokens: Sequence[Token], language: str) -> Iterator[Token]:
        before, tokens = "", _with_whole_names(tokens)
        is_magic = "".join(text for _, text in tokens[:3]).startswith("%%")
        for at, (style, text) in enumerate(tokens):
            shown, line = text, (before + text).rpartition("\n")[2].lstrip()
            is_shell = language == "python" and (is_magic or line.startswith(("!", "%")))
            if style is Style.COMMENT or is_shell or not self._is_safe((style, text), before):
                shown = re.sub(r"\S.*", "# " * text.startswith("#") + MASK, text)
            elif style in (Style.PLAIN, Style.FUNCTION):
                is_call = at + 1 < len(tokens) and tokens[at + 1][1].startswith("(")
                shown = self._name(text, is_call, language)
            before = (before + text)[-200:]
            yield style, shown

    def _is_safe(self, token: Token, before: str) -> bool:
        style, text = token
        is_choice = bool(_OPTION.search(before) and _CHOICE.fullmatch(text))
        if style is Style.NUMBER:
            return is_choice or (text in ("0", "1", "2") and bool(_IN_FORMULA.search(before)))
        if style is Style.TEXT:
            names = re.findall(r"[\w.]*\w", re.sub(r"\\[nt]|^\w+(?=['\"])", "", text))
            is_of_columns = text.strip("'\"") in self.columns or self.columns.issuperset(names)
            return is_of_columns or (is_choice and not self.tells(text))
        return text not in _CONSTANTS or not before.rstrip().endswith((",", "(", "[", ":"))

    def _name(self, text: str, is_call: bool, language: str) -> str:
        def shown(found: re.Match[str]) -> str:
            name = found[0]
            is_librarys = is_call and found.end() == len(text) and name not in self.functions
            return MASK if self.tells(name) and not is_librarys else name

        return re.sub(_NAME if language == "r" else r"[^\W\d]\w*", shown, text)


def _with_whole_names(tokens: Sequence[Token]) -> list[Token]:
    """R's lexer cuts a name at each letter that it doesn't know."""
    whole: list[Token] = []
    for style, text in tokens:
        are_names = whole and {style, whole[-1][0]} <= {Style.PLAIN, Style.FUNCTION, Style.KEYWORD}
        if are_names and re.fullmatch(r"\w\w", whole[-1][1][-1:] + text[:1]):
            whole[-1] = Style.PLAIN, whole[-1][1] + text
        else:
            whole.append((style, text))
    return whole


def names_in(tokens: Sequence[Token], language: str) -> tuple[set[str], set[str]]:
    """All those of some code, and those that it gives to a literal or spells as text."""
    tokens, names, typed_in = _with_whole_names(tokens), set[str](), set[str]()
    for at, (style, text) in enumerate(tokens):
        if style is Style.TEXT:
            typed_in.add(text.strip("'\""))
        elif style in (Style.PLAIN, Style.FUNCTION):
            found = re.findall(_NAME if language == "r" else r"[^\W\d]\w*", text)
            names.update(name.strip("`") for name in found)
            if found and _LITERAL.match("".join(text for _, text in tokens[at + 1 : at + 14])):
                typed_in.add(found[-1].strip("`"))
    # A name of one letter, or that of an option, says nothing.
    return names, {name for name in typed_in if len(name) > 1} - {*_OPTIONS.split()}
