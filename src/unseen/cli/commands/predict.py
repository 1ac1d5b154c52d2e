"""`unseen predict`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from unseen import ngrams, plot, predictors, regret
from unseen.cli.numbers import Amount
from unseen.cli.output import Form, output_options, print_csv, print_json, print_text, progress_bar
from unseen.cli.plotting import plot_option
from unseen.core import InputError
from unseen.readers import TOKENS

_SET_BY_A_MODEL = ("tokens", "alphabet_size", "keep_case")


@click.command()
@click.argument("files", nargs=-1)
@click.option(
    "--as",
    "tokens",
    type=click.Choice(TOKENS, case_sensitive=False),
    default="bytes",
    show_default=True,
    help="What one symbol is.",
)
@click.option(
    "-p",
    "--predictor",
    "names",
    metavar="NAME",
    multiple=True,
    help="Rank only these: laplace, kt, add-ALPHA, nml, pitman-yor, good-turing, markov-ORDER, "
    "ctw, ctw-DEPTH, mixer. May be repeated.",
)
@click.option(
    "-k",
    "--alphabet-size",
    type=Amount(),
    help="How many symbols could occur.  [default: 256 for bytes, else the kinds in the input]",
)
@click.option(
    "--model",
    "model_file",
    metavar="FILE",
    help="Rank this language model too. Its words are then the symbols, for all predictors.",
)
@click.option("--keep-case", is_flag=True, help="Tell 'The' from 'the' when reading words.")
@click.option("--encoding", metavar="NAME", help="The text's encoding.  [default: detected]")
@plot_option
@output_options
def predict(
    files: tuple[str, ...],
    tokens: str,
    names: tuple[str, ...],
    alphabet_size: int | None,
    model_file: str | None,
    keep_case: bool,
    encoding: str | None,
    plot_file: Path | None,
    form: Form,
) -> None:
    """Rank predictors by the bits that they need for a file.

    Several files are read as one sequence.

    \b
    Examples:
      unseen predict book.txt
      unseen predict book.txt --as words -k 1e6
      unseen predict genome.txt --as chars -p kt -p markov-8 -p ctw-12 --plot regret.png
      unseen predict test.txt --model news.arpa
    """
    from unseen.readers import read_symbols

    if not files and sys.stdin.isatty():
        raise click.UsageError("Name a file, or pipe data in.")
    symbols: Any
    labels: Sequence[Any]
    model = _language_model(model_file) if model_file else None
    if model:
        tokens, labels = model.tokens, model.vocabulary
        symbols = model.symbols(files or "-", encoding=encoding)
        known = ": those of the model, where one stands for all unknown ones"
    else:
        symbols, labels = read_symbols(files or "-", tokens, keep_case=keep_case, encoding=encoding)
        known = "" if alphabet_size or tokens == "bytes" else ": those in the input, taken as known"
    k, n = len(labels) if alphabet_size is None else alphabet_size, len(symbols)
    if k < (needed := int(symbols.max()) + 1):
        raise InputError(f"These {tokens} need an alphabet size of {needed:,} or more.")
    named = predictors.by_name(names or predictors.usual_names(tokens, k), k, n)
    if model:
        named[str(model_file)] = model
    with progress_bar("Predicting") as progress:
        ranking = regret.rank(named, symbols, curves=bool(plot_file), progress=progress)
    if plot_file:
        plot.save(plot.regret(ranking.curves, ranking.lengths), plot_file)

    if form == "json":
        totals = {"n": n, "alphabet_size": k, "expert_bits": ranking.expert_bits}
        print_json({"items": tokens, **totals, "unit": "bits", "predictors": list(ranking)})
    elif form == "csv":
        print_csv(ranking.to_csv())
    else:
        print_text(
            f"Read as {n:,} {tokens}, from an alphabet of {k:,}{known}.\n\n{ranking.to_text()}\n\n"
            f"Regret is the bits beyond the best fixed distribution in hindsight, which needs "
            f"{ranking.expert_bits / n:.4g} a symbol.\nA predictor with memory can do better."
        )


def _language_model(path: str) -> "ngrams.Model":
    source = click.get_current_context().get_parameter_source
    if any(source(name) != ParameterSource.DEFAULT for name in _SET_BY_A_MODEL):
        raise click.UsageError("A model says what the symbols are. Drop --as, -k and --keep-case.")
    return ngrams.load(path)
