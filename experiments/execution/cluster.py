"""Runs tasks on a Dask cluster."""

import contextlib
import logging
import uuid
from collections.abc import Iterator
from typing import Any

import sim
from experiments.execution.parcel import pack_plan, unpack_plan
from experiments.execution.workers import Task
from sim.support.errors import InputError, quote

log = logging.getLogger("bitbalance")
_CONNECT_SECONDS = 5
_FIRST_WORKER_SECONDS = 30


def _check_address(address: str) -> None:
    """Dask's client, given a malformed address, hangs for a while and then prints a traceback."""
    from distributed.comm import get_address_host_port

    with contextlib.suppress(ValueError, TypeError):
        host, port = get_address_host_port(address)
        if host and 0 < port < 2**16:
            return
    raise InputError(f"scheduler: found {quote(address)}; allowed: an address such as tcp://HOST:8786.")


@contextlib.contextmanager
def _losses_explained() -> Iterator[None]:
    from distributed import CancelledError, KilledWorker
    from distributed.client import ClosedClientError

    try:
        yield
    except (CancelledError, ClosedClientError) as error:
        raise ConnectionError("Lost the connection to the Dask scheduler.") from error
    except KilledWorker as error:
        raise ConnectionError("One worker after another died on the same chunk. Their logs may say why.") from error


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError("--scheduler needs Dask. Install bitbalance with its extra: '.[cluster]'.") from error
        _check_address(address)
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
        try:
            self._check_workers(address)
        except BaseException:
            self.close()
            raise
        self.size = sum(self._client.nthreads().values())

    def _check_workers(self, address: str) -> None:
        def installed_version() -> str:
            # Nested, so that it is sent whole and also runs where bitbalance is missing.
            try:
                return __import__("sim").__version__
            except (ImportError, AttributeError):
                return "none"

        if not self._client.nthreads():
            log.info("Waiting for a worker to join %s...", address)
        try:
            self._client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError as error:
            raise InputError(f"No worker joined {address}. Start one with: dask worker {address}") from error
        for worker, version in self._client.run(installed_version).items():
            if version != sim.__version__:
                raise InputError(f"The worker {worker} has bitbalance version {version}, not {sim.__version__}.")

    def submit(self, task: Task) -> Any:
        with _losses_explained():
            return self._client.submit(_Call(task), key=f"bitbalance-{uuid.uuid4().hex}")

    def result(self, future: Any) -> Any:
        with _losses_explained():
            return future.result()

    def close(self) -> None:
        # A client that is still trying to reconnect logs its own cancellation, with a traceback.
        own_log = logging.getLogger("distributed.client")
        was_disabled, own_log.disabled = own_log.disabled, True
        try:
            self._client.close()
        finally:
            own_log.disabled = was_disabled


class _Call:
    """A task as a worker gets it. Its plans are unpacked in the call, so that a refusal reaches the user."""

    def __init__(self, task: Task) -> None:
        self.function, self.arguments = task.function, task.arguments
        self.parcels = [pack_plan(plan) for plan in task.plans]

    def __call__(self) -> Any:
        return self.function([unpack_plan(*parcel) for parcel in self.parcels], *self.arguments)
