"""Names from the code, and lists of names, as a reader sees them."""

from collections.abc import Iterable


def spaced(name: str) -> str:
    """Returns a name with spaces for its underscores, and its capitals kept: `red_board` becomes "red board"."""
    return name.replace("_", " ")


def spoken(name: str) -> str:
    """Returns an identifier as lower-case words: `DRAW_PILE` becomes "draw pile"."""
    return spaced(name.strip("_")).lower()


def capitalised(words: str) -> str:
    """Returns the words with a capital first letter. Unlike `str.capitalize`, it leaves the others as they are."""
    return words[:1].upper() + words[1:]


def listing(items: Iterable[object], last: str = "and") -> str:
    """Returns the items as "A, B and C", with the word `last` before the last one."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"
