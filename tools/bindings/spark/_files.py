import os
import subprocess
from collections.abc import Iterable, Sequence
from functools import partial

import escpipe
from pyspark import TaskContext
from pyspark.sql import SparkSession


def filter_files(
    spark: SparkSession,
    pipeline: str,
    files: Iterable[str | os.PathLike[str]],
    output_dir: str | os.PathLike[str],
    options: Sequence[str] = (),
    *,
    command: str = "escpipe",
) -> dict[str, str]:
    """Runs `escpipe --output-dir` on each file, in a task of its own, with further `options`.

    Every executor must have `command`, and see the files and the folder at the same paths. An
    output gets its name only when it is whole, so a task may be retried or run twice. A file that
    keeps failing fails the job, with its name. Returns the command's warnings by file.
    """
    escpipe.Pipeline(pipeline)  # Raises a mistake here and not in a task.
    if isinstance(files, str) or isinstance(options, str):
        raise TypeError("files and options are lists, not one str")
    paths = list(map(_absolute, files))
    _refuse_shared_names(paths)
    if not paths:
        return {}
    arguments = [command, pipeline, "--output-dir", _absolute(output_dir), *options]
    tasks = spark.sparkContext.parallelize(paths, len(paths))
    warnings = tasks.map(partial(_filter_file, arguments)).collect()
    return {path: text for path, text in zip(paths, warnings, strict=True) if text}


def _absolute(path: str | os.PathLike[str]) -> str:
    """An executor has a working directory of its own."""
    if "://" in os.fspath(path):
        raise escpipe.UsageError(f"{path} is a URL; the command needs a mounted path")
    return os.path.abspath(path)


def _refuse_shared_names(paths: list[str]) -> None:
    """The command does so too, but each task shows it only one file."""
    seen: dict[str, str] = {}
    for path in paths:
        name = os.path.basename(path)
        if name in seen:
            raise escpipe.UsageError(f"{seen[name]} and {path} would both be written as {name}")
        seen[name] = path


def _filter_file(arguments: list[str], path: str) -> str:
    if not any(word.startswith(("-j", "--threads")) for word in arguments):
        # Other tasks have the executor's other cores.
        arguments = [*arguments, "--threads", str(TaskContext.get().cpus())]
    result = subprocess.run(
        [*arguments, path],
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
    )
    message = result.stderr.strip()
    if result.returncode != 0:
        raise RuntimeError(f"escpipe failed on {path} with status {result.returncode}: {message}")
    return message
