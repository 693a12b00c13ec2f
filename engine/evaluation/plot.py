"""Training curves as a picture."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, MaxNLocator

from models.li.runs import Curve

_NOT_PERPLEXITIES = ("loss", "accuracy", "critic")


def plot_curves(curves: dict[str, Curve], path: Path) -> None:
    """A panel for each curve, with a line for each perplexity in it. A point's first figure is its place."""
    figure = Figure(figsize=(5.5 * len(curves), 3.8), layout="constrained")
    for panel, (name, curve) in zip(figure.subplots(1, len(curves), squeeze=False)[0], curves.items(), strict=True):
        along, *measures = curve[0]
        for series in measures:
            if not any(part in series for part in _NOT_PERPLEXITIES):
                points = [point[along] for point in curve], [point[series] for point in curve]
                panel.plot(*points, marker="o", label=series.replace("_", " "))
        panel.set(title=name, xlabel=along.replace("_", " "), ylabel="perplexity", yscale="log")
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
        panel.yaxis.set_major_formatter(LogFormatter())
        panel.yaxis.set_minor_formatter(LogFormatter(minor_thresholds=(2, 0.5)))
        panel.grid(alpha=0.3, which="both")
        panel.legend()
    figure.savefig(path, format="png")
