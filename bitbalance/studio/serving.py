"""Opens the port, prints the address and serves until Ctrl-C."""

import contextlib
import os
import socket
import sys
import threading
import webbrowser
from typing import Any

import uvicorn

from bitbalance.studio.bench import Benches
from bitbalance.studio.guard import Guard
from bitbalance.studio.routes import application
from experiments.planning.flags import Location
from experiments.planning.options import listed
from sim.support.errors import InputError
from sim.support.files import user_path

LOOPBACK = "127.0.0.1"


def serve(game: Location | None, rules: Any, port: int, threads: int | None, *, opens_browser: bool) -> None:
    if not all(isinstance(source, str | os.PathLike) for source in listed(rules)):
        raise InputError("The studio follows files, so its rules are paths.")
    if listed(rules) and game is None:
        raise InputError("--rules needs the GAME that they are for.")
    files = [user_path(source) for source in listed(rules)]
    with _listening(port) as listener, contextlib.closing(Benches(game, files, threads)) as benches:
        port = listener.getsockname()[1]
        guard = Guard(application(benches), port)
        print(f"http://{LOOPBACK}:{port}/?token={guard.token}", flush=True)
        print("The studio is open at that address. Ctrl-C stops it; your edits are kept.", file=sys.stderr)
        if opens_browser and sys.stderr.isatty():
            # Other users can read a command line, so the browser's holds a ticket that works once.
            launch = f"http://{LOOPBACK}:{port}/?ticket={guard.new_ticket()}"
            threading.Thread(target=webbrowser.open, args=(launch,), daemon=True).start()
        config = uvicorn.Config(
            guard, log_level="warning", lifespan="off", ws="none", proxy_headers=False, timeout_graceful_shutdown=1
        )
        # A notebook's own thread has an event loop already.
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        with contextlib.suppress(KeyboardInterrupt):
            while thread.is_alive():
                thread.join(0.2)
        server.should_exit = True


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. "
            "Choose another --port, or leave it out to get a free one."
        ) from error
