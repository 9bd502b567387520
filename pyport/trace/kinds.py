"""The kinds of observation, and how much is observed. runtime/r/tracer.R holds the same."""

from enum import StrEnum


class Kind(StrEnum):
    ASSIGNED = "assigned"
    SHOWN = "shown"
    RETURNED = "returned"
    WRITTEN = "written"
    DRAWN = "drawn"
    STEP = "step"


class Role(StrEnum):
    """The part that a value plays in the program."""

    VALUE = "value"
    COUNTER = "counter"  # the variable of a loop
    FUNCTION = "function"
    IMPORT = "import"
    ARGUMENT = "argument"
    CONDITION = "condition"  # of the branch or loop that was entered
    OPERAND = "operand"  # about to be made into text
    UNROUNDED = "unrounded"  # about to be rounded for display
    EFFECT = "effect"  # a call that is made for what it does
    DROPPED = "dropped"  # a bare expression of a script, which a console would show
    SOURCE = "source"  # the path of a file that compiled code is about to read


# A loop or a function is watched until its observations have cost this much.
ALLOWANCE = 1000
# A loop with more turns than MOST_ROWS cannot be followed far, so it has only this much.
LONG_LOOP_ALLOWANCE = 150
SCALAR_COST, VECTOR_COST, TABLE_COST = 1, 4, 25
# Once all loops and functions together have cost this much, each new one is watched once.
TOTAL_ALLOWANCE = 20_000
# How often one place may show a value, and format one for later.
MOST_SHOWN, MOST_FORMATTED = 5000, 200
# A step with more rows is kept as evenly spaced rows, and a last row of column totals.
MOST_ROWS, SAMPLED_ROWS = 5000, 500
# Shown values are kept whole until they add up to this many elements.
MOST_SHOWN_ELEMENTS = 5_000_000

# Set for a run of the port whose figures somebody will see.
PICTURES_VARIABLE = "PYPORT_PICTURES"

# These leave a table as it is, so a statement that drops what they return may well be a mistake.
COPYING_METHODS = frozenset(
    [
        "sort_values",
        "sort_index",
        "dropna",
        "fillna",
        "drop",
        "drop_duplicates",
        "rename",
        "replace",
        "clip",
        "query",
        "merge",
        "astype",
        "set_index",
        "reset_index",
        "assign",
    ]
)


def sampled_rows(length: int) -> list[int]:
    return [at * (length - 1) // (SAMPLED_ROWS - 1) for at in range(SAMPLED_ROWS)]
