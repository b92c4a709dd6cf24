"""What an executor does with one file."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any
from urllib.parse import quote, urljoin

from escpipe._command import command_path
from pyspark import TaskContext

from ._places import Place, Transfer, compression_of

PIECE_SIZE = 8 << 20


@dataclass(frozen=True)
class Task:
    command: str | None
    arguments: list[str]
    compression: str | None
    skip_existing: bool
    base_url: str | None
    filesystem: Any

    def run(self, transfer: Transfer) -> str:
        """Returns the command's warnings."""
        if transfer.source.scheme or transfer.target.scheme:
            return self._run_through_pipes(transfer)
        options = ["--output-dir", os.path.dirname(transfer.target.path)]
        options += ["--skip-existing"] * self.skip_existing
        options += self._place_in_site(transfer)
        result = subprocess.run(
            [*self._command_line(self.compression), *options, transfer.source.path],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        return _warnings(transfer.source, result.returncode, result.stderr)

    def _command_line(self, compression: str | None) -> list[str]:
        words = [self.command or command_path(), *self.arguments]
        if not any(word.startswith(("-j", "--threads")) for word in words):
            # Other tasks have the executor's other cores.
            words += ["--threads", str(TaskContext.get().cpus())]
        return [*words, "--compress", compression] if compression else words

    def _place_in_site(self, transfer: Transfer) -> list[str]:
        """The command knows nothing of the root, so its base URL is that of the file itself."""
        if self.base_url is None:
            return []
        path = quote(os.fsencode(transfer.kept), safe="/!$&'()*+,;=:@")
        return ["--base-url", urljoin(self.base_url, "./" + path)]

    def _run_through_pipes(self, transfer: Transfer) -> str:
        """The command never gives the output its name: it cannot tell a cut pipe from a whole."""
        from ._storage import Stored  # Here, so that a job over mounted files needs no pyarrow.

        target = Stored(transfer.target, self.filesystem)
        if self.skip_existing and target.exists():
            return ""
        words = self._command_line(self.compression or compression_of(transfer.target.path))
        words += self._place_in_site(transfer)
        with (
            Stored(transfer.source, self.filesystem).open_input() as source,
            target.open_whole_output() as output,
            self._refusing_truncation(transfer.source) as options,
        ):
            return _warnings(transfer.source, *_pipe([*words, *options], source, output))

    @contextmanager
    def _refusing_truncation(self, source: Place) -> Iterator[list[str]]:
        """Gives options for the command, and then does as its own --skip-existing would."""
        if not self.skip_existing or any(w.startswith("--stats-json") for w in self.arguments):
            yield []
            return
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "statistics")
            yield ["--stats-json", path]
            with open(path, "rb") as statistics:
                if json.load(statistics).get("files", {}).get("truncated"):
                    raise RuntimeError(f"{source} is truncated, so it gets no output")


def _pipe(words: list[str], source: IO[bytes], output: IO[bytes]) -> tuple[int, bytes]:
    """Returns the command's status and messages."""
    pipe = subprocess.PIPE
    with (
        subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=pipe) as command,
        ThreadPoolExecutor(2) as threads,
    ):
        assert command.stdin and command.stdout and command.stderr
        feeding = threads.submit(_feed, source, command.stdin)
        messages = threads.submit(command.stderr.read)
        try:
            shutil.copyfileobj(command.stdout, output, PIECE_SIZE)
        except BaseException:
            command.kill()
            raise
        feeding.result()
        return command.wait(), messages.result()


def _feed(source: IO[bytes], pipe: IO[bytes]) -> None:
    # A command that stops reading says why by its status.
    with suppress(BrokenPipeError), pipe:
        shutil.copyfileobj(source, pipe, PIECE_SIZE)


def _warnings(source: Place, status: int, messages: bytes) -> str:
    text = messages.decode(errors="replace").strip()
    if status != 0:
        raise RuntimeError(f"escpipe failed on {source} with status {status}: {text}")
    return text
