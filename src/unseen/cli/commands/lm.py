"""`unseen lm`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from unseen import ngrams
from unseen.cli.numbers import Amount
from unseen.cli.output import (
    Form,
    output_options,
    print_json,
    print_note,
    print_parts,
    print_table,
    print_text,
    progress_bar,
)
from unseen.core import Table

if TYPE_CHECKING:
    from unseen.ngrams import Model

_METHODS = ("fitted", "kneser-ney", "katz", "witten-bell", "add-alpha")
_OUTPUT = click.Path(dir_okay=False, writable=True, allow_dash=True)

_encoding_option = click.option(
    "--encoding", metavar="NAME", help="The text's encoding.  [default: detected]"
)
_format_option = click.option(
    "--format",
    type=click.Choice(("arpa", "quick"), case_sensitive=False),
    help="The form to write.  [default: quick for a name that ends in .arrow, else arpa]",
)
_after_option = click.option("--after", default="", metavar="TEXT", help="How the sentence begins.")


@click.group()
def lm() -> None:
    """Train and use n-gram language models.

    A line is a sentence. A MODEL is an ARPA file of any toolkit, or the quick form.

    \b
    Examples:
      unseen lm train corpus.txt -o model.arpa
      unseen lm score model.arpa test.txt
      unseen lm sample model.arpa -n 5
    """


def _counts(ctx: click.Context, param: click.Parameter, value: str) -> list[int]:
    return [click.INT(count, param, ctx) for count in value.replace(",", " ").split()]


@lm.command()
@click.argument("files", nargs=-1)
@click.option(
    "-o",
    "--output",
    type=_OUTPUT,
    default="-",
    help="Where the model goes; .gz, .bz2, .xz and .zst compress it.  [default: standard output]",
)
@_format_option
@click.option(
    "--order", type=int, default=5, show_default=True, help="The longest n-grams: 1 to 10."
)
@click.option(
    "--method",
    type=click.Choice(_METHODS, case_sensitive=False),
    default=_METHODS[0],
    show_default=True,
    help="How to smooth. kneser-ney gives the model of KenLM's lmplz.",
)
@click.option("--alpha", type=float, help="What add-alpha adds to each count.  [default: 1]")
@click.option(
    "--prune",
    default="0",
    metavar="COUNTS",
    callback=_counts,
    help="Drop n-grams seen this often or less, by order: 0,0,1 drops singletons from trigrams up.",
)
@click.option(
    "--vocabulary", metavar="FILE", help="The model's words; others are trained as <unk>."
)
@click.option("--vocabulary-size", type=Amount(), help="Keep only so many of the commonest words.")
@click.option(
    "--as",
    "tokens",
    type=click.Choice(("fields", "words", "chars"), case_sensitive=False),
    default="fields",
    show_default=True,
    help="What one token is. Fields lie between white space.",
)
@click.option("--keep-case", is_flag=True, help="Tell 'The' from 'the' when reading words.")
@_encoding_option
@click.option(
    "--memory-limit",
    metavar="SIZE",
    help="Refuse a corpus that needs more, as in 4GB.  [default: what is available]",
)
def train(files: tuple[str, ...], output: str, format: str | None, **options: Any) -> None:
    """Train a model on files, or on standard input.

    \b
    Examples:
      unseen lm train corpus.txt -o model.arpa
      unseen lm train 'news/*.gz' --order 4 --prune 0,0,1 -o news.arrow
      unseen lm train --method kneser-ney < corpus.txt > model.arpa
    """
    if output == "-" and sys.stdout.isatty():
        raise click.UsageError("Name the model's file, as in -o model.arpa.")
    if not Path(output).expanduser().parent.is_dir():  # better now than after the work
        raise click.UsageError(f"The folder of {output} does not exist. Make it first.")
    with progress_bar("Training") as progress:
        model = ngrams.train(_inputs(files), progress=progress, **options)
    _save(model, output, format)


@lm.command()
@click.argument("model")
@click.argument("files", nargs=-1)
@click.option(
    "--by",
    type=click.Choice(("text", "sentence", "token"), case_sensitive=False),
    default="text",
    show_default=True,
    help="What gets a score.",
)
@_encoding_option
@output_options
def score(model: str, files: tuple[str, ...], by: str, encoding: str | None, form: Form) -> None:
    """Give the perplexity of a text, or a score for each sentence or token.

    The text is cut as the model's training text was. The end of a sentence counts as a token.

    \b
    Examples:
      unseen lm score model.arpa test.txt
      unseen lm score model.arrow crawl.txt.gz --by sentence > scores.csv
    """
    text = _inputs(files)
    if model == "-" and "-" in text:
        raise click.UsageError("The model and the text cannot both come from standard input.")
    loaded = _load(model)
    if by != "text":
        print_parts(loaded.stream_scores(text, by=by, encoding=encoding), form, f"{by}s")
        return
    with progress_bar("Scoring") as progress:
        result = loaded.evaluate(text, encoding=encoding, progress=progress)
    if form == "json":
        print_json(result.to_dict())
    elif form == "csv":
        print_table(Table.from_rows([result.to_dict()]), form)
    else:
        print_text(
            f"Perplexity:              {result.perplexity:,.6g}\n"
            f"  without unknown words: {result.perplexity_without_oov:,.6g}\n"
            f"Unknown words:           {result.oov:,} ({result.oov_rate:.2%})\n"
            f"Tokens:                  {result.tokens:,}\n"
            f"Sentences:               {result.sentences:,}"
        )


@lm.command()
@click.argument("model")
@click.option("-n", type=Amount(), default=10, show_default=True, help="How many sentences.")
@_after_option
@click.option(
    "--max-words", type=Amount(), default=1000, show_default=True, help="Cut a sentence here."
)
@click.option("--seed", type=click.IntRange(0), help="Makes the draws repeatable.")
def sample(model: str, n: int, after: str, max_words: int, seed: int | None) -> None:
    """Draw sentences from a model, one a line.

    \b
    Example:
      unseen lm sample model.arpa -n 3 --after "In the" --seed 1
    """
    loaded = _load(model)
    space = "" if loaded.tokens == "chars" else " "
    for words in loaded.generate(n, after=after, max_words=max_words, rng=seed):
        print_text(space.join([after, *words] if after else words))


@lm.command("next")
@click.argument("model")
@_after_option
@click.option("--top", type=Amount(), default=10, show_default=True, help="How many words.")
@output_options
def next_words(model: str, after: str, top: int, form: Form) -> None:
    """List the likeliest next words.

    \b
    Example:
      unseen lm next model.arpa --after "In the"
    """
    print_table(_load(model).next_words(after, top=top), form, "words")


@lm.command()
@click.argument("model")
@click.argument("output", type=_OUTPUT)
@_format_option
def convert(model: str, output: str, format: str | None) -> None:
    """Write a model in another form. The quick form opens at once.

    \b
    Example:
      unseen lm convert model.arpa.gz model.arrow
    """
    _save(_load(model), output, format)


def _inputs(files: tuple[str, ...]) -> tuple[str, ...]:
    if not files and sys.stdin.isatty():
        raise click.UsageError("Name a file, or pipe text in.")
    return files or ("-",)


def _load(path: str) -> "Model":
    with progress_bar("Reading the model") as progress:
        return ngrams.load(path, progress=progress)


def _save(model: "Model", output: str, format: str | None) -> None:
    model.save(output, format=format)
    if output != "-":
        sizes = ", ".join(f"{size:,} {order}-grams" for order, size in enumerate(model.ngrams, 1))
        print_note(f"Wrote {output}: {sizes}.")
