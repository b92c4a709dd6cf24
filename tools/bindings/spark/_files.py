import argparse
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import escpipe
from pyspark.sql import SparkSession

from ._places import COMPRESSION_SUFFIXES, Path, extracted_name, plan_transfers
from ._task import Task


def filter_files(
    spark: SparkSession,
    pipeline: str,
    files: Iterable[Path],
    output_dir: Path,
    options: Sequence[str] = (),
    *,
    command: str | None = None,
    root: Path | None = None,
    filesystem: Any = None,
) -> dict[str, str]:
    """Runs the command on each file, in a task of its own, with further `options`.

    The files and folders are paths that every executor sees, or URLs, which pyarrow opens: by
    `filesystem`, if one is given. Files are relative to `root`, and their outputs keep that path.

    An output gets its name only when it is whole, so a task may be retried or run twice. A file
    that keeps failing fails the job, with its name. Returns the command's warnings by file.
    """
    escpipe.Pipeline(pipeline)  # Raises a mistake here and not in a task.
    task = _make_task(command, pipeline, options, filesystem)
    return _run(spark, task, files, root, output_dir, rename=str)


def extract_files(
    spark: SparkSession,
    files: Iterable[Path],
    output_dir: Path,
    options: Sequence[str] = (),
    *,
    command: str | None = None,
    root: Path | None = None,
    filesystem: Any = None,
) -> dict[str, str]:
    """As `filter_files`, with `escpipe extract`: "a.warc.gz" becomes "a.jsonl.gz"."""
    task = _make_task(command, "extract", options, filesystem)
    rename = partial(extracted_name, compression=task.compression)
    return _run(spark, task, files, root, output_dir, rename)


def _make_task(command: str | None, verb: str, options: Sequence[str], filesystem: Any) -> Task:
    """Takes out the options that concern a file's name, which a pipe does not have."""
    if isinstance(options, str):
        raise TypeError("options is a list, not one str")
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--compress", type=str.lower, choices=COMPRESSION_SUFFIXES)
    parser.add_argument("--skip-existing", action="store_true")
    parser.add_argument("--base-url")
    try:
        known, others = parser.parse_known_args(options)
    except argparse.ArgumentError as mistake:
        raise escpipe.UsageError(str(mistake)) from None
    return Task(
        command, [verb, *others], known.compress, known.skip_existing, known.base_url, filesystem
    )


def _run(
    spark: SparkSession,
    task: Task,
    files: Iterable[Path],
    root: Path | None,
    output_dir: Path,
    rename: Callable[[str], str],
) -> dict[str, str]:
    if isinstance(files, str):
        raise TypeError("files is a list, not one str")
    transfers = plan_transfers(files, root, output_dir, rename)
    if not transfers:
        return {}
    warnings = spark.sparkContext.parallelize(transfers, len(transfers)).map(task.run).collect()
    sources = (str(transfer.source) for transfer in transfers)
    return {source: text for source, text in zip(sources, warnings, strict=True) if text}
