import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from ._command import command_path
from ._errors import DataError, UsageError


def extract(
    path: str | os.PathLike[str],
    fields: Iterable[str] | None = None,
    *,
    lang: str | Iterable[str] | None = None,
    status: int | str | Iterable[int] | None = None,
    min_text: int | None = None,
    on_error: Literal["raise", "fail", "keep", "skip"] = "raise",
) -> Iterator[dict[str, Any]]:
    """The pages of an archive, a page or a directory, as `escpipe extract` writes them.

    The arguments are the command's options, and "raise" is its "fail". The pages before a fault
    are yielded before DataError is raised.
    """
    if isinstance(fields, str):
        raise TypeError("fields is a list, not one str")
    os.stat(path)  # Raises the usual error for a path that is not there.
    name = os.fsdecode(path)
    options = [f"--field={field}" for field in fields or ()]
    policy = "fail" if on_error == "raise" else on_error
    chosen = {"lang": lang, "status": status, "min-text": min_text, "on-error": policy}
    options += [f"--{key}={_spelled(value)}" for key, value in chosen.items() if value is not None]
    return _pages(["extract", "--threads=1", *options, "--", "./-" if name == "-" else name])


def _spelled(value: object) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(format, value))
    return format(value)


def _pages(arguments: list[str]) -> Iterator[dict[str, Any]]:
    """The command reads while Python parses."""
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as messages,
        # In a session of its own, it outlives a Ctrl-C that the caller handles.
        subprocess.Popen(
            [command_path(), *arguments],
            bufsize=1 << 18,
            stdout=subprocess.PIPE,
            stderr=messages,
            close_fds=False,
            start_new_session=True,
        ) as command,
    ):
        try:
            yield from (json.loads(line) for line in command.stdout or () if line.endswith(b"\n"))
        except BaseException:
            command.kill()
            command.wait()
            raise
        status = command.wait()
        messages.seek(0)
        message = "\n".join(line.strip().removeprefix("escpipe: ") for line in messages)
    if status == 1:
        raise DataError(message)
    if status == 2:
        raise UsageError(message)
    if status != 0:
        raise subprocess.CalledProcessError(status, command.args, stderr=message)
    if message:
        warnings.warn(message, stacklevel=2)
