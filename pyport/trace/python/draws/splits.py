"""Give the port R's rows for a split into two parts or into folds, however R drew them."""

import re
from dataclasses import replace

import numpy as np

from pyport.trace.draws import BY_CLASS, NO_STRATA, SIZE, Disparity
from pyport.trace.python.draws.comparing import disparities
from pyport.trace.python.draws.dealer import Account, Dealer
from pyport.trace.python.draws.offers import OTHER_PART, Fit, Offer, fold_labels
from pyport.trace.python.draws.piles import Ask, Pile

_TESTED = re.compile(r"(?i)test|h[eo]ld|valid|assess")
_TRAINED = re.compile(r"(?i)train|partition|initial_split")
# Each class may be rounded its own way, and caret cuts a number into up to this many.
_QUANTILE_GROUPS = 5


def _ask(law: str, n: int, classes: np.ndarray | None, **more: float) -> Ask:
    strata = NO_STRATA if classes is None else BY_CLASS
    return Ask(law, (n,), {"n": float(n), "replace": 0.0, "strata": float(strata), **more})


def _next_rows(pile: Pile) -> np.ndarray:
    return pile.source.values[pile.positions(pile.size, pile.order)].astype(np.int64) - 1


def _unlike(ask: Ask, pile: Pile) -> list[Disparity]:
    return disparities(ask, pile, pile.positions(pile.size, pile.order))


def _is_balanced(rows: np.ndarray, classes: np.ndarray) -> bool:
    counts, own = np.bincount(classes), np.bincount(classes[rows], minlength=classes.max() + 1)
    # A share that was rounded in each class is itself a little off.
    return bool(np.abs(own - counts * len(rows) / len(classes)).max() <= 1 + len(counts) / 2)


def two_parts(
    dealer: Dealer,
    account: Account,
    n: int,
    own: tuple[np.ndarray, np.ndarray],
    classes: np.ndarray | None,
    is_share: bool,
) -> tuple[np.ndarray, np.ndarray] | None:
    """R's training and test rows, or None. `is_share` says that the sizes were rounded shares."""
    account.calls += 1
    trained, tested = map(len, own)
    ask = _ask("sample", n, classes)
    piles = [pile for pile in dealer.piles if pile.source.law == "sample" and pile.left]

    def offer_of(pile: Pile) -> Offer:
        size, found = pile.size, _unlike(ask, pile)
        strata = pile.parameter("strata", pile.positions(1, pile.order))
        groups = _QUANTILE_GROUPS if classes is None else int(classes.max()) + 1
        slack = is_share * (groups if np.any(strata) else 1)
        meant = tested if _is_tested(pile, own) else trained
        if size == n:
            return Offer(pile, pile.order, size, Fit.PIECE, found, OTHER_PART)
        if min(abs(size - trained), abs(size - tested)) > slack:
            found = [*found, Disparity(SIZE, size, meant)]
            return Offer(pile, pile.order, size, Fit.NONE, found)
        if not found and abs(size - meant) > slack:
            found = [Disparity(SIZE, size, meant)]
        if not found and classes is not None and np.all(strata == BY_CLASS):
            found = [] if _is_balanced(_next_rows(pile), classes) else [Disparity("strata", 2, 3)]
        is_open = abs(tested - trained) <= slack and _said_to_be_tested(pile) is None
        return Offer(pile, pile.order, size, Fit.WHOLE, found, OTHER_PART * is_open)

    rows = _class_by_class(dealer, account, piles, own, classes) if classes is not None else None
    if rows is None:
        if (chosen := dealer.choose(account, piles, offer_of)) is None:
            dealer.refuse(account, trained)
            return None
        rows, is_tested = _next_rows(chosen.pile), _is_tested(chosen.pile, own)
        dealer.take(chosen, account)
        account.first_count = len(rows)
        if chosen.disparities:
            return None
        if len(rows) == n:
            return rows[:trained], rows[trained : trained + tested]
    else:
        is_tested = abs(len(rows) - tested) < abs(len(rows) - trained)
    dealer.check_seed(account, own[0], rows)
    rest = np.setdiff1d(np.arange(n), rows)
    parts = (rest, rows) if is_tested else (rows, rest)
    if trained + tested < n:
        account.doubt = OTHER_PART
        return parts[0][:trained], parts[1][:tested]
    account.rounded = (*map(len, parts),) if len(parts[0]) != trained else account.rounded
    return parts


def _said_to_be_tested(pile: Pile) -> bool | None:
    words = f"{pile.source.name} {pile.source.text.partition('(')[0]}"
    is_trained, is_tested = bool(_TRAINED.search(words)), bool(_TESTED.search(words))
    return None if is_trained == is_tested else is_tested


def _is_tested(pile: Pile, own: tuple[np.ndarray, np.ndarray]) -> bool:
    """Whether R drew the test rows, judged by its names, or else by how many it drew."""
    said = _said_to_be_tested(pile)
    return abs(pile.size - len(own[1])) < abs(pile.size - len(own[0])) if said is None else said


def _class_by_class(
    dealer: Dealer,
    account: Account,
    piles: list[Pile],
    own: tuple[np.ndarray, np.ndarray],
    classes: np.ndarray,
) -> np.ndarray | None:
    """The rows of a sample from each class in turn, as `slice_sample` draws them for groups."""
    members = [np.flatnonzero(classes == label) for label in range(classes.max() + 1)]
    for pile in (pile for pile in piles if not pile.dealt and pile.calls == len(members) > 1):
        source, positions = pile.source, np.arange(pile.total)
        sizes = np.repeat(source.sizes, source.repeats)
        wanted = np.repeat([*map(len, members)], sizes)
        is_alike = np.all(pile.parameter("n", positions) == wanted)
        is_as_large = min(abs(pile.total - len(part)) for part in own) <= len(members)
        is_plain = (
            not np.any(pile.parameter("replace", positions)) and pile.whole("weights", 0) is None
        )
        if is_alike and is_as_large and is_plain:
            dealer.take(Offer(pile, None, pile.total, Fit.WHOLE, []), account)
            drawn = np.split(source.values - 1, np.cumsum(sizes)[:-1])
            return np.concatenate([rows[at] for rows, at in zip(members, drawn, strict=True)])
    return None


def folds(
    dealer: Dealer, account: Account, own: list[np.ndarray], classes: np.ndarray | None
) -> list[np.ndarray] | None:
    """R's test rows for each fold, or None if R has no such folds."""
    account.calls += 1
    n, count = sum(map(len, own)), len(own)
    account.first_count = n

    def labels_of(pile: Pile) -> np.ndarray | None:
        rows = _next_rows(pile)
        return rows + 1 if pile.source.law == "folds" else fold_labels(pile, rows)

    def offer_of(pile: Pile) -> Offer | None:
        plain = Offer(pile, pile.order, pile.size, Fit.WHOLE, [])
        if pile.source.law == "folds":
            return replace(plain, disparities=_unlike(_ask("folds", n, classes, folds=count), pile))
        found, labels = _unlike(_ask("sample", n, classes), pile), labels_of(pile)
        if labels is None:
            is_shuffle = pile.size == n and not found
            return replace(plain, fit=Fit.PIECE, doubt=OTHER_PART) if is_shuffle else None
        # cv.glm() draws from more labels than it has rows.
        found = [own for own in found if own.aspect != "n"]
        found += [Disparity("n", pile.size, n)] * (pile.size != n)
        found += [Disparity("folds", int(labels.max()), count)] * bool(labels.max() != count)
        return replace(plain, disparities=found)

    piles = [pile for pile in dealer.piles if pile.source.law in ("sample", "folds") and pile.left]
    if (chosen := dealer.choose(account, piles, offer_of)) is None:
        dealer.refuse(account, n)
        return None
    rows, labels = _next_rows(chosen.pile), labels_of(chosen.pile)
    dealer.take(chosen, account)
    if chosen.disparities:
        return None
    dealer.check_seed(account, own[0], rows)
    if labels is None:
        return [np.sort(part) for part in np.array_split(rows, count)]
    return [np.flatnonzero(labels == label) for label in range(1, count + 1)]
