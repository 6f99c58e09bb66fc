"""The folder of compiled code, learned players and the marks of passed checks. Its files may vanish at any time."""

import contextlib
import hashlib
import logging
import os
import re
from pathlib import Path

import platformdirs

from sim.support.files import write_whole

log = logging.getLogger("bitbalance")
MAX_BYTES = 256 * 2**20  # Beyond this, the files that were used longest ago are dropped.
_BLOCK_BYTES = 4096  # The least room that a file takes on disk.
_CHECKSUM_BYTES = 32  # Each file begins with the SHA-256 of the rest.
# The folder may be one that holds other things too.
_OURS = re.compile(r"[0-9a-f]{32}\.(o|bc|piece|checked|words|room)")
LEARNED_FOLDER = "learned"
_OURS_AMONG_LEARNED = re.compile(r"[0-9a-f]{32}\.(npz|weights|ranking|lock)")


def cache_folder() -> Path:
    return Path(os.environ.get("BITBALANCE_CACHE") or platformdirs.user_cache_dir("bitbalance"))


def recall(name: str) -> bytes | None:
    """Returns what was kept under this name, or None if it is gone or damaged."""
    path = cache_folder() / name
    try:
        content = path.read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    checksum, stored = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    return stored if hashlib.sha256(stored).digest() == checksum else None


def keep(name: str, content: bytes) -> None:
    """Stores content under a name. A cache that cannot be written gives a warning, not an error."""
    is_piece = name.endswith(".piece")
    try:
        # The checksum catches what a power cut leaves, so there is no waiting for the disk.
        write_whole(cache_folder() / name, hashlib.sha256(content).digest() + content, durable=False)
        # Hundreds of pieces come before each object file, which is soon enough to tidy up or complain.
        if not is_piece:
            _drop_least_used()
    except OSError as error:
        if not is_piece:
            log.warning("Cannot write to the cache (%s). Set BITBALANCE_CACHE to a writable folder.", error)


def _drop_least_used() -> None:
    found = []
    for folder, ours in ((cache_folder(), _OURS), (cache_folder() / LEARNED_FOLDER, _OURS_AMONG_LEARNED)):
        for path in (path for path in folder.glob("*") if ours.fullmatch(path.name)):
            with contextlib.suppress(OSError):
                status = path.stat()
                found.append((status.st_mtime, max(status.st_size, _BLOCK_BYTES), path))
    total = 0
    for _, size, path in sorted(found, reverse=True):
        total += size
        if total > MAX_BYTES:
            # Windows removes no file that another process is reading.
            with contextlib.suppress(FileNotFoundError, PermissionError):
                path.unlink()
