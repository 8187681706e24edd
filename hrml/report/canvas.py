"""One look for every plot."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

BLUE, ORANGE, GREY = "#1f5fa8", "#d1600f", "#8a8f98"

_STYLE: Any = {
    "text.parse_math": False,
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 9,
}


@dataclass
class Canvas:
    figure: Any
    axes: Any
    """One `Axes`, or an array of them for several panels."""
    png: bytes = b""
    """Set when the `with` block ends."""


@contextmanager
def canvas(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (4.8, 3.6)
) -> Iterator[Canvas]:
    """Panels of `size` inches each to draw on."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
        drawing = Canvas(figure, figure.subplots(rows, columns))
        yield drawing
        figure.savefig(buffer := io.BytesIO(), format="png", dpi=130, metadata={"Software": None})
        drawing.png = buffer.getvalue()
