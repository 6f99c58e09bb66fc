"""Runs one of our modules in a second process."""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from typing import IO


@contextlib.contextmanager
def second_process(module: str, given: bytes, *, waits: bool = True) -> Iterator[None]:
    """Runs a module in another Python process.

    It reads `given` from standard input and says nothing. The end of the block kills it, but first `waits` for it
    unless there was an error.
    """
    with _started(module, given, subprocess.DEVNULL) as process:
        yield
        if waits:
            process.wait()


@contextlib.contextmanager
def answering_process(module: str, given: bytes) -> Iterator[Callable[[], bytes | None]]:
    """Runs a module in another Python process, which reads `given` from standard input, until the block ends.

    The function that is yielded waits for it. It returns its standard output, or None if it failed.
    """
    with tempfile.TemporaryFile() as output_file, _started(module, given, output_file) as process:

        def answer() -> bytes | None:
            has_failed = process.wait()
            output_file.seek(0)
            return None if has_failed else output_file.read()

        yield answer


@contextlib.contextmanager
def _started(module: str, given: bytes, output: IO[bytes] | int) -> Iterator["subprocess.Popen[bytes]"]:
    # It imports from where this process does, and not from the working folder.
    command, environment = [sys.executable, "-P", "-m", module], os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    quiet = subprocess.DEVNULL
    with tempfile.TemporaryFile() as input_file:
        input_file.write(given)
        input_file.seek(0)
        with subprocess.Popen(command, stdin=input_file, stdout=output, stderr=quiet, env=environment) as process:
            try:
                yield process
            finally:
                process.kill()
