"""Draw the README's picture: python docs/images/readme.py"""

from pathlib import Path

from unseen import datasets, plot, simulation

alice = simulation.backtest(datasets.load("alice"), 0.1)
figure = plot.panels(
    lambda draw, ax: draw(ax=ax),
    [
        lambda ax: plot.accumulation(datasets.load("spiders"), ax=ax),
        lambda ax: plot.backtest(alice, words=("words", "words"), ax=ax),
    ],
)
titles = "What would more sampling find?", "Alice in Wonderland, forecast from a tenth"
for ax, title in zip(figure.axes, titles, strict=True):
    ax.set_title(title, loc="left", fontsize="medium", fontweight="bold")
figure.savefig(Path(__file__).with_suffix(".png"), dpi=110)
