"""Give each request of the port's the values that R drew for it, and keep an account of that."""

import pickle
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pyport.sources.site import Site
from pyport.trace.draws import CALLS, SEED, SIZE, Disparity, Request, Sharing
from pyport.trace.python.draws.callers import Caller
from pyport.trace.python.draws.coins import in_another_form
from pyport.trace.python.draws.comparing import disparities, values_for
from pyport.trace.python.draws.offers import Fit, Offer, offer, values_of
from pyport.trace.python.draws.piles import Ask, Pile

NO_SUCH_REQUEST = "R makes no request like the port's"
_OTHER_ORDER = "the two programs may draw in another order"
_OTHER_COUNT = "the two programs draw different numbers of values"
# Two requests with this many equal values, of as many kinds, come from one state of a generator.
_TELLING = 12
# A generator that is seeded in every turn shows that in the first few.
_MOST_CHECKED = 20


@dataclass
class Account:
    """What one call in the port has asked for so far."""

    number: int
    caller: Caller
    function: str
    law: str
    pile: Pile | None = None  # the pile that it last drew from
    sources: dict[int, None] = field(default_factory=dict)
    disparity: Disparity | None = None
    doubt: str = ""
    refusal: str = ""
    rounded: tuple[int, ...] = ()
    calls: int = 0
    first_count: int = 0
    lacking: int = 0  # values that it asked for when R's had run out
    steady: object = None  # its last request, if the same again would be answered alike
    is_moved: bool = False  # whether R's values for that were moved to its location and scale

    def differs(self, disparity: Disparity) -> None:
        if self.disparity is None or (self.disparity.is_rescaled and not disparity.is_rescaled):
            self.disparity = replace(
                disparity, is_later=self.calls > 1 and disparity.aspect != SEED
            )


class Dealer:
    def __init__(self, sources: bytes) -> None:
        # They come from our own parent, with the job.
        self.piles = [Pile(*own) for own in enumerate(pickle.loads(sources)) if own[1].values.size]
        self._accounts: dict[object, Account] = {}
        self._seen: dict[bytes, tuple[Account, bytes]] = {}

    def account(self, caller: Caller, function: str, law: str) -> Account:
        key = caller.key, law
        if key not in self._accounts:
            self._accounts[key] = Account(len(self._accounts), caller, function, law)
        return self._accounts[key]

    def deal(self, ask: Ask, account: Account, own: Any) -> np.ndarray | None:
        """R's values for a request, row by row, and fewer if they run out. None if none fit.

        `own` are the values that the port's generator gave.
        """
        account.calls += 1
        account.first_count = account.first_count or ask.count
        if account.steady and ask.is_plain and (ask.shape, ask.parameters) == account.steady:
            if (pile := account.pile) is None:
                return None
            if pile.left >= ask.count:
                return self._as_before(ask, account, pile, own)
        piles = [pile for pile in self.piles if pile.source.law == ask.law and pile.left]
        account.steady = None
        chosen = self.choose(account, piles, lambda pile: offer(ask, pile, account.caller))
        is_short = chosen is None or chosen.fit is Fit.NONE
        if is_short and (values := self._gathered(ask, account, piles)) is not None:
            return values
        if chosen is None and (values := self._in_another_form(ask, account)) is not None:
            return values
        if chosen is None:
            self.refuse(account, ask.count)
            account.steady = (
                (ask.shape, ask.parameters) if ask.is_plain and not account.pile else None
            )
            return None
        values = values_of(chosen, ask, account.caller) if chosen.can_be_given else None
        if chosen.disparities and account.calls == 1:
            self._doubt_order(ask, account)
        self.take(chosen, account)
        if values is not None:
            self.check_seed(account, own, values)
            if ask.is_plain and len(chosen.pile.source.sizes) == 1 and chosen.pile.is_constant:
                account.steady, account.is_moved = (
                    (ask.shape, ask.parameters),
                    bool(chosen.disparities),
                )
        return values

    def _as_before(self, ask: Ask, account: Account, pile: Pile, own: Any) -> np.ndarray:
        """Answer a repeated request without a new offer, since a loop may ask a million times."""
        values = values_for(ask, pile, pile.positions(ask.count, pile.order), account.is_moved)
        pile.dealt += ask.count
        self.check_seed(account, own, values)
        return values

    def choose(
        self, account: Account, piles: Iterable[Pile], offer_of: Callable[[Pile], Offer | None]
    ) -> Offer | None:
        """Choose an offer: from the pile that the call last drew from, or else the best of all."""
        bound = account.pile
        if bound and bound.left and (again := offer_of(bound)) and not again.disparities:
            return again
        offers = (own for own in map(offer_of, piles) if own and _may_be_meant(own, account))
        if not (ranked := sorted(offers, key=lambda own: _rank(own, account))):
            return None
        best = ranked[0]
        if bound and not bound.left and (best.fit is not Fit.WHOLE or not best.can_be_given):
            return None
        return best

    def _doubt_order(self, ask: Ask, account: Account) -> None:
        """Mark two calls as perhaps swapped, if the earlier rescaled what this one asks for."""
        for other in self._accounts.values():
            pile = other.pile
            is_scaled = other is not account and other.disparity and other.disparity.is_standard
            if not (is_scaled and pile and pile.source.law == ask.law) or _is_named(pile, other):
                continue
            if not disparities(ask, pile, np.arange(min(ask.count, pile.total))):
                other.doubt = account.doubt = _OTHER_ORDER

    def take(self, chosen: Offer, account: Account) -> None:
        pile = account.pile = chosen.pile
        account.lacking += max(chosen.taken - pile.left, 0)
        pile.order, pile.dealt = chosen.order, min(pile.dealt + chosen.taken, pile.total)
        account.sources[pile.number] = None
        account.doubt = account.doubt or chosen.doubt
        for disparity in chosen.disparities[:1]:
            account.differs(disparity)

    def refuse(self, account: Account, count: int) -> None:
        if account.pile and not account.pile.left:
            account.lacking += count
        else:
            account.refusal = NO_SUCH_REQUEST

    def _in_another_form(self, ask: Ask, account: Account) -> np.ndarray | None:
        piles = (pile for pile in self.piles if pile.left and pile.source.law != ask.law)
        for pile in sorted(piles, key=lambda pile: (not _is_named(pile, account), pile.moment)):
            if found := in_another_form(ask, pile):
                self.take(found[0], account)
                return found[1]
        return None

    def _gathered(self, ask: Ask, account: Account, piles: list[Pile]) -> np.ndarray | None:
        """Assemble a matrix of which R drew each column, or each row, in a separate call."""
        for axis in (1, 0) if len(ask.shape) == 2 and not ask.is_indivisible else ():
            length = ask.shape[1 - axis]
            parts = [pile for pile in piles if pile.size == pile.left == length][: ask.shape[axis]]
            if len(parts) < ask.shape[axis]:
                continue
            asks = [_part(ask, axis, at) for at in range(len(parts))]
            offers = [offer(*own, account.caller) for own in zip(asks, parts, strict=True)]
            if all(own.can_be_given for own in offers):
                found = [values_of(*own, account.caller) for own in zip(offers, asks, strict=True)]
                for own in offers:
                    self.take(own, account)
                return np.stack(found, axis).ravel()
        return None

    def check_seed(self, account: Account, own: Any, values: np.ndarray) -> None:
        """Report a generator that repeats itself after reseeding, which R's values would hide."""
        if account.calls > _MOST_CHECKED:
            return
        first = np.asarray(own).ravel()[: 4 * _TELLING]
        is_continuous = account.law != "sample" and first.dtype.kind == "f" and first[0] % 1 != 0
        if first.dtype.kind not in "iuf" or not (is_continuous or len({*first}) >= _TELLING):
            return
        given = values[: 4 * _TELLING].tobytes()
        earlier, given_then = self._seen.setdefault(first.tobytes(), (account, given))
        # Two splits with one seed are a habit, and neither is the worse for it.
        if given != given_then and (earlier is account or is_continuous):
            account.differs(Disparity(SEED, "new values", "the same again"))

    def state(self) -> list[tuple[int, np.ndarray | None]]:
        return [(pile.dealt, pile.order) for pile in self.piles]

    def restore(self, state: list[tuple[int, np.ndarray | None]]) -> None:
        for pile, (dealt, order) in zip(self.piles, state, strict=True):
            pile.dealt, pile.order = dealt, order

    def sharing(self, site_at: Callable[[str, int], Site | None]) -> Sharing:
        accounts = [*self._accounts.values()]
        for pile in self.piles:
            _settle(pile, [own for own in accounts if own.pile is pile])
        requests = (
            Request(
                function=own.function,
                law=own.law,
                site=site_at(own.caller.file, own.caller.line),
                name=own.caller.name,
                sources=(*own.sources,),
                disparity=own.disparity,
                doubt=own.doubt,
                refusal=own.refusal,
                rounded=own.rounded,
            )
            for own in accounts
        )
        return Sharing((*requests,), frozenset(pile.number for pile in self.piles if not pile.left))


def _settle(pile: Pile, accounts: list[Account]) -> None:
    """At the end of the run, record whether the port asked for as many values as R drew."""
    if not accounts or not (pile.left or any(own.lacking for own in accounts)):
        return
    last, size = accounts[-1], int(pile.source.sizes[0])
    is_alone = len(accounts) == 1 == len(last.sources)
    asked = pile.dealt + last.lacking
    length = pile.grid[1] if pile.grid and not pile.is_by_column else 0
    if is_alone and last.calls == pile.calls and last.first_count != size:
        disparity = Disparity(SIZE, size, last.first_count)
    elif is_alone and last.first_count == size > 1:
        disparity = Disparity(CALLS, pile.calls, last.calls)
    elif is_alone and (pile.calls == 1 or last.calls == 1 or last.first_count == length):
        disparity = Disparity(SIZE, pile.total, asked)
    else:
        # How often a loop draws may depend on what it drew, and a test may come before a draw.
        for own in accounts:
            own.refusal = own.refusal or _OTHER_COUNT * bool(own.lacking)
            own.doubt = own.doubt or _OTHER_COUNT
        return
    if last.disparity is None or last.disparity.is_standard:
        last.disparity, last.doubt = disparity, ""


def _part(ask: Ask, axis: int, at: int) -> Ask:
    parameters = {
        name: own.reshape(ask.shape).take(at, axis) if isinstance(own, np.ndarray) else own
        for name, own in ask.parameters.items()
    }
    return replace(ask, shape=(ask.shape[1 - axis],), parameters=parameters)


def bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.rpartition("$")[2]).lower()


def _is_named(pile: Pile, account: Account) -> bool:
    return bool(account.caller.name) and bare(account.caller.name) == bare(pile.source.name)


def _may_be_meant(own: Offer, account: Account) -> bool:
    """Whether an offer may be for this call. One that differs in two ways needs the same name."""
    ways = {
        d.aspect if not d.is_rescaled else "scale" for d in own.disparities if not d.is_standard
    }
    if own.fit is Fit.NONE or (own.fit is Fit.PIECE and ways - {"replace"} and own.taken > 1):
        ways.add(SIZE)
    # A bootstrap or a share of other rows has another size too.
    ways -= {SIZE} if "n" in ways and own.pile.calls == 1 == account.calls else set()
    return len(ways) < 2 or own.pile is account.pile or _is_named(own.pile, account)


def _rank(own: Offer, account: Account) -> tuple[object, ...]:
    pile, first = own.pile, next(iter(own.disparities), None)
    # A standard draw that the port goes on to scale may stand for any of R's.
    is_scaled_later = first and first.is_standard and first.python in (0, 1)
    return (
        pile is not account.pile,
        not (_is_named(pile, account) and own.fit is not Fit.NONE),
        own.fit is Fit.NONE,
        bool(first and not is_scaled_later) + bool(first and not first.is_standard),
        own.fit,
        bool(pile.dealt % pile.size) and own.fit is not Fit.WHOLE,
        pile.moment,
    )
