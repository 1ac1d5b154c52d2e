"""The report: one HTML page that needs no network and no other file."""

import base64
import itertools
import os
from collections.abc import Callable, Mapping
from importlib import metadata
from pathlib import PurePath
from typing import Any

import jinja2
from markupsafe import Markup, escape

from unseen import estimators, plot
from unseen.core import InputError, Progress, Table, as_sample, printable, replacing, whole_number
from unseen.core.table import is_missing
from unseen.core.words import Words, capital, listed
from unseen.estimators.between.choices import Adjustment, Equal, Level
from unseen.report import answers, numbers, overview, tables, wording
from unseen.report.estimates import are_groups
from unseen.report.findings import MOST_IN_FULL, Findings
from unseen.report.settings import Settings
from unseen.report.summary import summaries, summary_table


def write_page(
    samples: Any,
    path: str | os.PathLike[str],
    *,
    title: str | None = None,
    heads: Callable[[int], Mapping[str, Any]] | None = None,
    coverage: float | None = None,
    method: str | None = None,
    population_size: int | None = None,
    level: Level = "pooled",
    block: str | Mapping[Any, Any] | None = None,
    equal: Equal = "coverage",
    adjust: Adjustment = "holm",
    confidence_level: float = 0.95,
    rng: int = 0,
    plot_each: bool | None = None,
    progress: Progress | None = None,
) -> None:
    """Write the answers in plain words, with plots, comparisons, a back-test and the methods.

    Parameters
    ----------
    samples : sample, or mapping of name to sample
        Groups of `Replicates` are contrasted. A single sample gets the name ``"sample"``.
    path : str or path
        An existing file is replaced only once the new page is whole.
    title : str, optional
        The default names the samples.
    heads : function, optional
        For samples in reading order: given n, it returns the first n items of each, counted in
        order, by name. See `simulation.backtest`.
    coverage : float, optional
        The coverage for which to estimate each sample's size. The default is 0.99 for up to 100
        samples, and to leave that figure out for more.
    method, population_size, confidence_level
        As for `summarize`.
    level, block, equal, adjust
        As for `contrast`.
    rng : int, default 0
        The seed of the contrast and the back-tests. The page states it.
    plot_each : bool, optional
        Whether each sample gets plots of its own. By default it does if there are at most 12.
    progress : function, optional
        Called with the samples done and their total.

    Raises
    ------
    InputError
        If every sample is empty, or `block` is given without groups.

    See Also
    --------
    summarize, diversity_table : The page's tables, as data.
    """
    named = estimators.named_samples(samples) or {"sample": as_sample(samples)}
    if not any(sample.n for sample in named.values()):
        raise estimators.NoEstimateError("The input is empty, so there is nothing to report.")
    if block is not None and not are_groups(named):
        raise InputError("block needs two or more groups, as a mapping of name to Replicates.")
    settings = Settings(method, population_size, confidence_level)
    seed = whole_number(rng, "rng", least=0)
    contrast = {"level": level, "block": block, "equal": equal, "adjust": adjust}
    plot_each = len(named) <= plot.MOST_NAMED if plot_each is None else plot_each
    with replacing(path) as stream:  # opened first, so that a bad path fails before the work
        brief = coverage is None and not plot_each and len(named) > MOST_IN_FULL
        target = 0.99 if coverage is None else coverage
        found = summaries(named, settings, coverage=target, brief=brief, progress=progress)
        findings = Findings(
            named, {one.name: one for one in found}, settings, contrast, heads, seed, plot_each
        )
        stream.write(_page(findings, title or _title(named, findings.words)).encode())


def _page(findings: Findings, title: str) -> str:
    found, template = list(findings.summaries.values()), _environment().get_template("page.html")
    # A source tree that was never installed has no version.
    version = next((one.version for one in metadata.distributions(name="unseen")), "")
    return template.render(
        title=title,
        findings=findings,
        summaries=found,
        words=findings.words,
        whose=wording.whose(found),
        level=f"{100 * findings.settings.confidence_level:g}%",
        version=version,
    )


def _title(samples: Mapping[Any, Any], words: Words) -> str:
    names = [PurePath(name).name if os.path.isfile(name) else name for name in map(str, samples)]  # noqa: PTH113
    return f"{capital(words.kinds)} of {listed(names, 3)}" if len(names) > 1 else names[0]


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("unseen.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        extensions=["jinja2.ext.do"],
        trim_blocks=True,
        lstrip_blocks=True,
    )
    keys = itertools.count()

    def svg(draw: Callable[..., Any], result: Any, **options: Any) -> Markup | None:
        """Return a plot, or None where these samples give nothing to draw."""
        try:
            axes = draw(result, ax=plot.new_axes(), **options)
        except plot.NothingToPlotError:
            return None
        return Markup(plot.to_svg(axes, key=str(next(keys))))

    modules = {
        "answers": answers,
        "numbers": numbers,
        "overview": overview,
        "plot": plot,
        "tables": tables,
        "wording": wording,
    }
    environment.globals.update(
        modules, svg=svg, listed=listed, summary_table=summary_table, cell=_cell
    )
    environment.filters.update(amount=numbers.amount, capital=capital, csv_address=_csv_address)
    environment.filters.update(any_known=lambda cells: not all(map(is_missing, cells)))
    environment.tests.update(known=lambda cell: not is_missing(cell))
    return environment


def _cell(
    label: str, value: Any, low: Any = None, high: Any = None, show: numbers.Show = numbers.brief
) -> Markup:
    """Return a number above its interval. A phone has no headings, and shows the label instead."""
    if is_missing(value):
        return Markup("<td></td>")
    interval = "" if is_missing(low) else numbers.limits(low, high, show)
    interval = interval.replace(" to ", "–").replace("at least ", "≥\N{NO-BREAK SPACE}")
    # Numbers need no escaping, and a large page has tens of thousands of them.
    figures = show(value).replace("<", "&lt;") + f"<small>{interval}</small>" * bool(interval)
    return Markup(f'<td data-label="{escape(label)}" data-value="{value:.6g}">{figures}</td>')


def _csv_address(table: Table) -> str:
    encoded = base64.b64encode(table.to_csv().encode(errors="backslashreplace")).decode()
    return Markup(f"data:text/csv;charset=utf-8;base64,{encoded}")


def _shown(value: Any) -> Any:
    """Spell out the control characters in users' text; our own markup passes as it is."""
    return printable(value) if type(value) is str else value
