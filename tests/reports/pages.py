"""Reads a page as its reader sees it."""

import html
import re


def text_of(markup):
    return html.unescape(re.sub(r"<[^>]+>", " ", markup))


def raw_names_in(page):
    """The keys, specs and names from the code that show outside the folded commands."""
    shown = text_of(re.sub(r'<style>.*?</style>|<details class="technical">.*?</details>', "", page, flags=re.DOTALL))
    return sorted(set(re.findall(r"\S*(?:[a-z]_[a-z]|\w=\w|[a-z]:[a-z]|[a-z]\.\w+\.[a-z])\S*", shown)))
