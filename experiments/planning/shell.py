"""Commands for the user to paste, quoted for the shell that started us."""

import os
import re
import shlex
import sys
from collections.abc import Iterable


def shell_line(words: Iterable[object]) -> str:
    # Git Bash and its like set SHELL on Windows too.
    is_windows = sys.platform == "win32" and "SHELL" not in os.environ
    return " ".join(map(_for_windows if is_windows else shlex.quote, map(str, words)))


def _for_windows(word: str) -> str:
    """Double quotes serve cmd and PowerShell alike, except that PowerShell reads $ and ` inside them."""
    if re.fullmatch(r"[\w./\\:+-]+", word):
        return word
    is_cmd = "PROMPT" in os.environ
    if not is_cmd and re.search('[$`"]', word):
        return "'" + word.replace("'", "''") + "'"
    # A backslash before the closing quote would escape it.
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'
