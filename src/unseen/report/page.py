"""The report: one HTML page that needs no network and no other file."""

import base64
import itertools
import math
import os
from collections.abc import Callable, Mapping
from importlib import metadata
from pathlib import PurePath
from typing import Any, Literal

import jinja2
from markupsafe import Markup, escape

from unseen import estimators, plot
from unseen.core import InputError, Progress, Table, as_sample, printable, replacing, whole_number
from unseen.core.words import Words, capital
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
    level: Literal["pooled", "replicate"] = "pooled",
    block: str | Mapping[Any, Any] | None = None,
    equal: Literal["coverage", "effort"] = "coverage",
    adjust: Literal["holm", "fdr", "none"] = "holm",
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
    """
    named = estimators.named_samples(samples) or {"sample": as_sample(samples)}
    if not any(sample.n for sample in named.values()):
        raise estimators.NoEstimateError("The input is empty, so there is nothing to report.")
    if block is not None and not are_groups(named):
        raise InputError("block needs two or more groups, as a mapping of name to Replicates.")
    settings, seed = (
        Settings(method, population_size, confidence_level),
        whole_number(rng, "rng", least=0),
    )
    contrast = {"level": level, "block": block, "equal": equal, "adjust": adjust}
    plot_each = len(named) <= plot.MOST_NAMED if plot_each is None else plot_each
    with replacing(path) as stream:  # opened first, so that a bad path fails before the work
        brief = coverage is None and not plot_each and len(named) > MOST_IN_FULL
        target = 0.99 if coverage is None else coverage
        found = summaries(named, settings, coverage=target, brief=brief, progress=progress)
        findings = Findings(
            named, {one.name: one for one in found}, settings, contrast, heads, seed, plot_each
        )
        page = (
            _environment()
            .get_template("page.html")
            .render(
                title=title or _title(named, findings.words),
                findings=findings,
                summaries=found,
                words=findings.words,
                whose=wording.whose(found),
                level=f"{100 * confidence_level:g}%",
                # A source tree that was never installed has no version.
                version=next(
                    (found.version for found in metadata.distributions(name="unseen")), ""
                ),
            )
        )
        stream.write(page.encode())


def _title(samples: Mapping[Any, Any], words: Words) -> str:
    names = [PurePath(name).name if os.path.isfile(name) else name for name in map(str, samples)]  # noqa: PTH113
    return f"{capital(words.kinds)} of {numbers.listed(names, 3)}" if len(names) > 1 else names[0]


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
    environment.globals.update(modules, svg=svg, summary_table=summary_table, cell=_cell)
    environment.filters.update(amount=numbers.amount, capital=capital, csv_address=_csv_address)
    environment.tests.update(known=_is_known)
    return environment


def _cell(
    label: str, value: Any, low: Any = None, high: Any = None, show: numbers.Show = numbers.brief
) -> Markup:
    """Return a number above its interval. A phone has no headings, and shows the label instead."""
    if not _is_known(value):
        return Markup("<td></td>")
    interval = numbers.limits(low, high, show) if _is_known(low) else ""
    interval = interval.replace(" to ", "–").replace("at least ", "≥\N{NO-BREAK SPACE}")
    # Numbers need no escaping, and a large page has tens of thousands of them.
    figures = show(value).replace("<", "&lt;") + f"<small>{interval}</small>" * bool(interval)
    return Markup(f'<td data-label="{escape(label)}" data-value="{value:.6g}">{figures}</td>')


def _is_known(value: Any) -> bool:
    return value is not None and not math.isnan(value)


def _csv_address(table: Table) -> str:
    encoded = base64.b64encode(table.to_csv().encode(errors="backslashreplace")).decode()
    return Markup(f"data:text/csv;charset=utf-8;base64,{encoded}")


def _shown(value: Any) -> Any:
    """Spell out the control characters in users' text; our own markup passes as it is."""
    return printable(value) if type(value) is str else value
