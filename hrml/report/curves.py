"""A measure of the Hopfield network against its size, with a line for each learner."""

import pandas as pd

from hrml.report.canvas import BLUE, GREY, ORANGE, canvas

_AXES = {
    "mae": "MAE while learning (clauses)",
    "sse": "SSE while learning",
    "global_minima_ratio": "Global minima ratio",
    "seconds": "Seconds to learn and retrieve",
    "evaluations": "States evaluated for each formula",
    "accuracy": "Accuracy on the test rows",
}
_SHARES = {"global_minima_ratio", "accuracy"}
_WIDE_RANGES = {"sse", "evaluations"}
# The two learners often coincide, so the second line leaves the first visible.
_LINES = (
    {"color": BLUE, "marker": "o", "markersize": 6},
    {"color": ORANGE, "marker": "x", "markersize": 4, "linestyle": "--"},
)


def size_figure(
    curves: dict[str, pd.DataFrame], measure: str, title: str, majority: float | None = None
) -> bytes:
    """Each frame holds the columns `neurons` and `measure`."""
    with canvas(size=(6.0, 3.8)) as drawing:
        axes = drawing.axes
        for number, (label, curve) in enumerate(curves.items()):
            style = _LINES[number] if number < len(_LINES) else {}
            axes.plot(curve["neurons"], curve[measure], label=label, clip_on=False, **style)
        if majority is not None:
            axes.axhline(majority, color=GREY, linestyle=":", label="majority")
        if measure in _WIDE_RANGES:
            axes.set_yscale("symlog", linthresh=1)
            axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.set_ylim(0, 1.02 if measure in _SHARES else None)
        axes.set(title=title, xlabel="Neurons", ylabel=_AXES[measure])
        axes.legend(loc="lower left" if measure in _SHARES else "upper left")
    return drawing.png
