from itertools import permutations

from sketches import traced

from pyport.diagnosis.locating.suspects import in_order
from pyport.matching.columns import traced_columns


def test_unnamed_columns_have_one_order_whichever_a_set_gives_them_in():
    matrix = traced("m = array([x, y, x * y]).T").observations[-1]
    pieces = traced_columns(matrix)
    assert [piece.name for piece in pieces] == [""] * 3
    assert len({tuple(in_order(given)) for given in permutations(pieces)}) == 1
