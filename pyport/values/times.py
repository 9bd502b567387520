"""R counts days and seconds in doubles; numpy counts ticks in integers."""

import datetime
import zoneinfo

import numpy as np

from pyport.errors import ConversionError
from pyport.values.tree import NA_DOUBLE

SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}

_TICKS_IN_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def from_seconds(seconds: np.ndarray, family: str) -> np.ndarray:
    """As `family` (datetime64 or timedelta64), in microseconds unless that would lose digits."""
    if (np.abs(seconds) > 9e12).any():
        raise ConversionError(
            "An infinite or very distant date or time has no Python form. Use as.numeric() in R."
        )
    coarse = _ticks(seconds, family, "us")
    if np.array_equal(_seconds(coarse), seconds, equal_nan=True) or (np.abs(seconds) > 9e9).any():
        return coarse
    return _ticks(seconds, family, "ns")


def to_seconds(ticks: np.ndarray) -> np.ndarray:
    """Seconds as doubles, or an error where a double is too coarse to hold them."""
    family = ticks.dtype.type.__name__
    if np.datetime_data(ticks.dtype)[0] not in _TICKS_IN_SECOND:
        ticks = ticks.astype(f"{family}[s]")
    seconds = _seconds(ticks)
    kept = np.isnat(ticks)
    for unit in {"us", np.datetime_data(ticks.dtype)[0]}:
        kept = kept | (_ticks(seconds, family, unit) == ticks)
    if not kept.all():
        raise ConversionError(
            f"R cannot hold {ticks[~kept].flat[0]} to its last digit. "
            'Round it first, for example with .dt.round("us").'
        )
    return seconds


def zone_from_r(name: str) -> datetime.tzinfo:
    try:
        # R's own zone, written as "", is fixed to UTC.
        return datetime.UTC if name in ("", "UTC") else zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError):
        raise ConversionError(f"Python knows no time zone {name!r}. Use an IANA name.") from None


def zone_to_r(zone: datetime.tzinfo | None) -> str:
    """A fixed offset has no name in R, so its instants are shown in UTC."""
    return getattr(zone, "key", None) or getattr(zone, "zone", None) or "UTC"


def _ticks(seconds: np.ndarray, family: str, unit: str) -> np.ndarray:
    missing = np.isnan(seconds)
    present = np.where(missing, 0.0, seconds)
    whole, rate = np.trunc(present), _TICKS_IN_SECOND[unit]
    ticks = whole.astype(np.int64) * rate + np.rint((present - whole) * rate).astype(np.int64)
    return np.where(missing, np.iinfo(np.int64).min, ticks).view(f"{family}[{unit}]")


def _seconds(ticks: np.ndarray) -> np.ndarray:
    rate = _TICKS_IN_SECOND[np.datetime_data(ticks.dtype)[0]]
    counts = ticks.view(np.int64)
    whole, part = np.divmod(np.abs(counts), rate)
    # One division rounds once, but only while the count itself fits a double.
    seconds = np.where(
        np.abs(counts) < 2**53, counts / rate, np.sign(counts) * (whole + part / rate)
    )
    return np.where(np.isnat(ticks), NA_DOUBLE, seconds)
