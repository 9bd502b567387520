"""Give each figure in R's answer a small picture: what R drew again, or the saved file."""

import os
from pathlib import Path

import numpy as np

from pyport.system.supervisor import Supervisor
from pyport.values.pictures import MOST_PICTURES, small_picture
from pyport.values.tree import NULL, Node, record


def with_pictures(figures: Node, supervisor: Supervisor | None) -> Node:
    pages = [page.fields() for page in figures.data]
    # A file that was written twice shows the later figure.
    last = {page["file"].data[0]: page for page in pages if page["file"].data}
    for at, page in enumerate(pages):
        content = page["picture"].data.tobytes() if page["picture"].kind == "raw" else b""
        is_wanted = page.pop("wants_picture").data[0] and at < MOST_PICTURES
        if (
            is_wanted
            and not content
            and page["file"].data
            and last[path := page["file"].data[0]] is page
        ):
            located = supervisor.written(path)[0] if supervisor else path
            content = Path(located).read_bytes() if os.path.isfile(located) else b""
        picture = small_picture(content) if content else None
        page["picture"] = Node("raw", np.frombuffer(picture, np.uint8)) if picture else NULL
    return Node("list", [*map(record, pages)])
