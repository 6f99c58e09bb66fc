"""A study's finished chunks, kept so that a resumed study does not play them again."""

import json
import logging
import sqlite3
import zlib
from pathlib import Path
from typing import Any

log = logging.getLogger("bitbalance")


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._open()
        except sqlite3.OperationalError as error:
            raise OSError(f"{path}: {error}") from error
        except sqlite3.DatabaseError:
            log.warning("%s is damaged; its chunks will be played again.", path)
            self._database.close()
            path.unlink()
            self._open()

    def _open(self) -> None:
        self._database = sqlite3.connect(self.path, isolation_level=None)
        # A chunk lost in a power cut is only played again, so nothing waits for the disk.
        self._database.execute("PRAGMA synchronous = OFF")
        self._database.execute("PRAGMA journal_mode = TRUNCATE")
        self._database.execute("CREATE TABLE IF NOT EXISTS chunks (key TEXT PRIMARY KEY, result BLOB)")
        if self._database.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError

    def read(self, key: str) -> Any:
        found = self._database.execute("SELECT result FROM chunks WHERE key = ?", (key,)).fetchone()
        try:
            return found and json.loads(zlib.decompress(found[0]))
        except zlib.error:
            log.warning("The chunk %s in %s is damaged and will be played again.", key[:12], self.path)
            return None

    def write(self, key: str, result: Any) -> None:
        packed = zlib.compress(json.dumps(result).encode(), 1)
        try:
            self._database.execute("REPLACE INTO chunks VALUES (?, ?)", (key, packed))
        except sqlite3.OperationalError as error:
            raise OSError(f"{self.path}: {error}") from error

    def close(self) -> None:
        self._database.close()
        self.path.with_name(f"{self.path.name}-journal").unlink(missing_ok=True)
