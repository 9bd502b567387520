"""The pictures of a figure on each side, with the places of the marks that differ."""

import base64
from dataclasses import dataclass

from pyport.comparison.figures.model import Figure
from pyport.comparison.figures.tally import MarkDifference, Spot
from pyport.comparison.forms import Form
from pyport.comparison.sides import Sides
from pyport.matching.findings import Finding


@dataclass(frozen=True)
class Picture:
    """An image. `rings` mark differences, in percent from its left and from its top."""

    uri: str
    rings: tuple[tuple[float, float], ...]


def pictures_of(finding: Finding) -> Sides[tuple[Picture, ...]] | None:
    """Each side's pictures of a figure, or None. The port may have several for one of R's."""
    marked = (d for d in finding.result.differences if isinstance(d, MarkDifference))
    spots = [spot for difference in marked for spot in difference.spots]
    r, python = (own.value if own else None for own in (finding.r, finding.python))
    pictures = Sides(r, finding.assembled or python).map(lambda form: _pictures(form, spots))
    return pictures if any(pictures) else None


def _pictures(form: Form, spots: list[Spot]) -> tuple[Picture, ...]:
    panels = form.panels if isinstance(form, Figure) else ()
    return tuple(
        Picture(
            "data:image/png;base64," + base64.b64encode(content).decode(),
            (*dict.fromkeys((100 * s.x, 100 - 100 * s.y) for s in spots if s.picture == content),),
        )
        for content in dict.fromkeys(panel.picture for panel in panels if panel.picture)
    )
