"""The cell of a table or a model that the words before a shown number speak of."""

from pyport.matching.entries import Cell, Entry
from pyport.matching.vocabulary import key, key_text, label_of, meaning, words

_UNAMBIGUOUS = {"p_value", "r_squared", "adj_r_squared", "std_errors", "conf_low", "conf_high"}
_MOST_ROWS = 200


def named_cell(number: Entry, table: Entry, equal: Cell | None = None) -> Cell | None:
    """`equal` has the number's value, and stands in for what the label leaves open."""
    label = (
        label_of(number.observation)
        or number.observation.name.rpartition(".")[2].rpartition("$")[2]
    )
    last = label.replace(",", " ").strip(" :=([").rpartition("  ")[2].rpartition(": ")[2]
    meant = _statistic(last, table)
    columns = [
        at
        for at, column in enumerate(table.columns)
        if column.name
        and (key(column.name) == key(last) or (meant and meaning(column.name) == meant))
    ]
    if table.is_model and equal and not (columns or equal.is_telling):
        # A model holds many small whole numbers, and `median_time` is no count or limit of it.
        sizes = [(c.name, c.vector.values.size) for c in table.columns]
        said = (at for at, (name, size) in enumerate(sizes) if size == 1 and name in words(label))
        if (found := next(said, None)) is not None and meaning(sizes[found][0]):
            return Cell(table, found, 0)
    is_vague = not columns or (table.is_model and meant not in _UNAMBIGUOUS)
    if equal and (equal.column in columns or is_vague):
        columns = [equal.column]
    elif not columns and len(table.columns) == 1:
        columns = [0]
    if not columns:
        return None
    size = table.columns[columns[0]].vector.values.size
    if size == 1:
        return Cell(table, columns[0], 0) if equal or len(table.columns) > 1 else None
    text = f" {key_text(number.observation.caption.line)} {key_text(label)} "
    cells = [Cell(table, columns[0], row) for row in range(size if size <= _MOST_ROWS else 0)]
    rows = [cell.row for cell in cells if _speaks_of(text, meant, cell.row_label)]
    if equal and (equal.row in rows or len(rows) != 1):
        rows = [equal.row] if equal.row < size else []
    return Cell(table, columns[0], rows[0]) if len(rows) == 1 else None


def _statistic(label: str, table: Entry) -> str | None:
    last_word = label.rpartition(" ")[2]
    # Beside a model, "mean" in "residual mean" is no field of it, and "p" in "slope p" is.
    if found := meaning(label) or (
        (not table.is_model or len(last_word) < 3) and meaning(last_word)
    ):
        return found
    return "p_value" if table.is_model and "p_value" in words(label) else None


def _speaks_of(text: str, meant: str | None, row: str) -> bool:
    if len(row) < 2 or row.replace(" ", "").isdecimal():
        return False
    is_spelled = all(f" {word} " in text for word in key_text(row).split())
    return is_spelled or (meant is not None and meaning(row) == meant)
