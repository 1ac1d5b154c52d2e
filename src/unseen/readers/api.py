"""The public readers of files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from unseen.core import InputError, Progress, Sample
from unseen.readers.options import TOKENS, Names, Options
from unseen.readers.sources.files import Paths
from unseen.readers.steps import (
    count_each,
    find_inputs,
    finished,
    group_inputs,
    prepared,
    sequencing_format,
)


def read_samples(
    source: Any,
    *,
    as_: str | None = None,
    column: Names | None = None,
    weight: str | None = None,
    by: Names | None = None,
    samples: str | None = None,
    counts: Names | None = None,
    ignore: Names | None = None,
    where: Mapping[str, Any] | None = None,
    group: str | None = None,
    metadata: Any = None,
    units: int | str | None = None,
    filtered_below: int | None = None,
    words: Sequence[str] | None = None,
    order: str | None = None,
    ngram: int | None = None,
    pattern: str | None = None,
    kmer: int | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    separate: bool = False,
    keep_case: bool = False,
    memory_limit: int | str | None = None,
    labels: bool = True,
    head: int | None = None,
    progress: Progress | None = None,
) -> dict[str, Sample]:
    """Read the samples in files, or in a table in memory, and return them by name.

    A table is read without options only where a single reading fits. Each sample's `origin` says
    which columns were counted, and what was left out. The keywords are the commands' options.

    Parameters
    ----------
    source : path, glob, list of these, data frame, 2-D array, sparse matrix or ``biom.Table``
        "-" is standard input. A file may be compressed; its format is told from its content.
    as_ : str, optional
        What the input holds. Counted already: "counts", "profile" or "incidence". Raw items to
        count: "words", "fields", "lines", "chars", "bytes" or "reads".
    column : str or list of str, optional
        Each row is one item, named in this column. With `samples`, it names the matrix's rows.
    weight : str, optional
        The column with each row's count.
    by : str, list of str or Series, optional
        One sample for each value in this column, or for each combination of values in several.
        For alignments, a tag.
    samples : {"rows", "columns"}, optional
        Where a count matrix has its samples, or its sampling units.
    counts : str or list of str, optional
        The columns of a matrix that hold counts. "FIRST:LAST" is a range.
    ignore : str or list of str, optional
        Columns or rows to leave out, by name or as "FIRST:LAST".
    where : mapping, optional
        Read only the rows with these values, as in ``{"rank": "S", "year": [2023, 2024]}``.
    group : str, optional
        The column that says which group each sample is in. The result then has a `Replicates`
        for each group; with ``as_="incidence"``, an `Incidence`.
    metadata : path or data frame, optional
        A table with a row for each sample, which has the column `group`.
    units : int or "first", optional
        The number of sampling units behind incidence frequencies, or that it is the first entry.
    filtered_below : int, optional
        Kinds that were seen fewer times than this were cut from each sample; estimate them.
    words : pair of str, optional
        What to call kinds and items in results, as in ``("species", "individuals")``.
    order : {"sequence", "random"}, optional
        Whether position matters in text or a column. By default that is judged from the items.
    ngram, pattern : int and str, optional
        Count runs of so many tokens; count the matches of a regular expression.
    kmer : int, optional
        Count the k-mers of FASTA or FASTQ.
    sheet : str or int, optional
        The sheet of a workbook, by name or by number from 1.
    header : bool, optional
        Whether the first row names the columns, where that is in doubt.
    delimiter, encoding : str, optional
        The character between fields ("tab", "space" or "none" too), and the encoding of text.
        By default both are detected.
    separate : bool
        Make each file of raw items a sample of its own. By default they are read as one.
    keep_case : bool
        Tell "The" from "the" in words, and "North" from "north" in names of samples and species.
    memory_limit : int or str, optional
        Bytes, or a size such as "500MB". By default, half of the memory that is available.
    labels : bool
        False gives profiles in place of counts, and keeps to `memory_limit`.
    head : int, optional
        Count only so many raw items of each sample, from the start.
    progress : callable, optional
        Called now and then with the work done, and the total or None.

    Returns
    -------
    dict
        `Counts`, a `Profile`, an `Incidence` or `Replicates` by name, in the input's order.

    Raises
    ------
    AmbiguousInputError
        If several readings fit. Its `readings` are complete sets of keywords, likeliest first.

    See Also
    --------
    count_file, profile_file : One sample of text, or of a column.
    profile_frame : Count a frame inside its own engine.

    Examples
    --------
    >>> import numpy as np
    >>> read_samples(np.array([[5, 2, 0], [1, 1, 3]]), samples="rows")
    {'0': Counts({0: 5, 1: 2}), '1': Counts({2: 3, 0: 1, 1: 1})}
    """
    keywords = dict(locals())
    return _read(keywords.pop("source"), Options(**keywords))


def count_file(
    paths: Paths,
    tokens: str | None = None,
    *,
    as_: str | None = None,
    column: Names | None = None,
    weight: str | None = None,
    by: Names | None = None,
    samples: str | None = None,
    counts: Names | None = None,
    ignore: Names | None = None,
    where: Mapping[str, Any] | None = None,
    group: str | None = None,
    metadata: Any = None,
    units: int | str | None = None,
    filtered_below: int | None = None,
    words: Sequence[str] | None = None,
    order: str | None = None,
    ngram: int | None = None,
    pattern: str | None = None,
    kmer: int | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    separate: bool = False,
    keep_case: bool = False,
    memory_limit: int | str | None = None,
    head: int | None = None,
    progress: Progress | None = None,
) -> Sample | dict[str, Sample]:
    """Count the words, fields, lines, chars or bytes of files, or the items in a `column`.

    Parameters
    ----------
    paths : path, glob or list of these
        The files, which are read as one. "-" is standard input.
    tokens : {"words", "fields", "lines", "chars", "bytes"}, optional
        What to cut text into: words by default, unless a column is named or the files hold reads.
    as_, column, weight, by, samples, counts, ignore, where, group, metadata, units : optional
        How to read a table; see `read_samples`.
    filtered_below, words, order, ngram, pattern, kmer, sheet, header, delimiter : optional
        What is known of the items and of the files; see `read_samples`.
    encoding, separate, keep_case, memory_limit, head, progress : optional
        See `read_samples`.

    Returns
    -------
    Counts or dict
        Each kind's label and count; with `by`, `group` or `separate`, a dict of samples by name.

    See Also
    --------
    profile_file : The same without labels, in bounded memory.
    """
    return _read_items(**locals(), labels=True)


def profile_file(
    paths: Paths,
    tokens: str | None = None,
    *,
    as_: str | None = None,
    column: Names | None = None,
    weight: str | None = None,
    by: Names | None = None,
    samples: str | None = None,
    counts: Names | None = None,
    ignore: Names | None = None,
    where: Mapping[str, Any] | None = None,
    group: str | None = None,
    metadata: Any = None,
    units: int | str | None = None,
    filtered_below: int | None = None,
    words: Sequence[str] | None = None,
    order: str | None = None,
    ngram: int | None = None,
    pattern: str | None = None,
    kmer: int | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    separate: bool = False,
    keep_case: bool = False,
    memory_limit: int | str | None = None,
    head: int | None = None,
    progress: Progress | None = None,
) -> Sample | dict[str, Sample]:
    """As `count_file`, but return only the `Profile`, which is exact however large the input.

    Parameters
    ----------
    paths, tokens
        See `count_file`.
    memory_limit : int or str, optional
        Past so many bytes, or a size such as "500MB", counts are spilled to a private folder under
        TMPDIR. By default it is half of the memory that is available.
    as_, column, weight, by, samples, counts, ignore, where, group, metadata, units : optional
        How to read a table; see `read_samples`.
    filtered_below, words, order, ngram, pattern, kmer, sheet, header, delimiter : optional
        What is known of the items and of the files; see `read_samples`.
    encoding, separate, keep_case, head, progress : optional
        See `read_samples`.

    Returns
    -------
    Profile or dict
        How many kinds were seen once, twice and so on; with `by` or `separate`, a dict by name.
    """
    return _read_items(**locals(), labels=False)


def _read_items(paths: Paths, tokens: str | None, **keywords: Any) -> Any:
    options = Options(**keywords)
    if tokens is not None and tokens not in TOKENS:
        raise InputError(f"Unknown kind of token {tokens!r}. Choose one of: {', '.join(TOKENS)}.")
    inputs = find_inputs(paths, options.progress)
    is_said = options.columns or options.weight or options.by or options.kmer is not None
    default = None if is_said or sequencing_format(inputs, options) else "words"
    samples = _read(inputs, replace(options, as_=tokens or options.as_ or default))
    are_several = options.separate or options.group or (options.by and not options.pools_units)
    return samples if are_several or len(samples) > 1 else next(iter(samples.values()))


def _read(source: Any, options: Options) -> dict[str, Sample]:
    if hasattr(options.by, "dtype") and hasattr(options.by, "name"):
        from unseen.readers.frames import with_series

        source, by = with_series(source, options.by)
        options = replace(options, by=by)
    options = prepared(options)
    found = count_each(group_inputs(source, options), options, may_spill=not options.labels)
    return finished(found, options)
