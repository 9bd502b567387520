"""Pictures of figures, made small enough for a page and for a recording."""

import io

# runtime/r/figures.R holds the same two.
PICTURE_WIDTH, MOST_PICTURES = 640, 60
# A plot has few colours, and this many keep its edges smooth.
_COLOURS = 64


def small_picture(content: bytes) -> bytes | None:
    """As PNG, on white. None if `content` is no image."""
    from PIL import Image  # matplotlib needs it too

    try:
        image = Image.open(io.BytesIO(content)).convert("RGBA")
    except (OSError, Image.DecompressionBombError):
        return None
    image.thumbnail((PICTURE_WIDTH, 2 * PICTURE_WIDTH))
    image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    small = io.BytesIO()
    palette = image.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    palette.save(small, "PNG", optimize=True)
    return small.getvalue()
