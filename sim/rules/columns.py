"""The kinds of value that a setting or a table column can hold, and how people type them."""

import datetime
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from sim.rules.effects import Vocabulary
from sim.sheets.grid import Unreadable, clean, narrow
from sim.support.errors import InputError, did_you_mean, fold, quote

MAX_TEXT = 500  # The characters in one cell: more than a card has room for.
_NUMBER = re.compile(r"([+-]?) ?[$€£]? ?([+-]?)(\d*)(?:[.,](\d*))? ?[$€£]?", re.ASCII)
_EXPONENT = re.compile(r"[+-]?\d+(?:[.,]\d+)?[eE][+-]?\d{1,2}", re.ASCII)
_FORMULA_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|ERROR|SPILL|CALC)!)")
_NOTHING = re.compile(r"[-–—]{1,3}|\(?none\)?\.?|n/a", re.IGNORECASE)
CHECKS = ("✓", "✔", "☑", "✅", "√", "•", "●", "○")
CROSS = "x"
_YES = ("yes", "y", "true", "on", "1", "1.0", "wahr", "vrai", CROSS, *CHECKS)
_NO = ("no", "n", "false", "off", "0", "0.0", "falsch", "faux", "☐")


@dataclass(frozen=True)
class Column:
    """Free text, and the base of the other kinds. `blank` is what an empty cell means; None refuses it."""

    name: str
    about: str
    blank: Any = None
    printed: bool = field(default=True, kw_only=True)
    """Whether it is part of a card's text. One that only sets the game up is not."""

    @property
    def allowed(self) -> str:
        return "text"

    def parse(self, raw: object) -> Any:
        text = clean(raw)
        if isinstance(raw, Unreadable):
            raise InputError(f"{raw}.")
        if _FORMULA_ERROR.fullmatch(text):
            raise InputError(f"found the error {text}.")
        if isinstance(raw, datetime.date | datetime.time | datetime.timedelta):
            raise InputError(
                f"found the date or time {text.removesuffix(' 00:00:00')}; allowed: {self.allowed}. A spreadsheet "
                "makes a date of what looks like one: format the cell as text, and type it again."
            )
        if "\N{REPLACEMENT CHARACTER}" in text:
            raise InputError(f"found {quote(text)}, which has lost a letter. Mend it, and save the file as UTF-8.")
        if len(text) > MAX_TEXT:
            raise InputError(f"found {len(text)} characters; allowed: at most {MAX_TEXT}.")
        if not text.replace("\N{ZERO WIDTH JOINER}", "").isprintable():
            raise InputError(f"found {quote(text)}, which holds a control character; allowed: {self.allowed}.")
        if text and (self.blank is None or not self.says_nothing(text)):
            return self.convert(raw if isinstance(raw, float) else text)
        if self.blank is None:
            raise InputError(f"found an empty cell; allowed: {self.allowed}.")
        return self.blank

    def says_nothing(self, text: str) -> bool:
        """Returns whether the text is a dash or `None`, which people write for an empty cell."""
        return bool(_NOTHING.fullmatch(text))

    def convert(self, text: Any) -> Any:
        return f"{text:.15g}" if isinstance(text, float) else text

    def show(self, value: Any) -> str:
        return clean(value)

    def refuse(self, text: object) -> InputError:
        return InputError(f"found {quote(text)}; allowed: {self.allowed}.")


Text = Column


@dataclass(frozen=True, kw_only=True)
class Number(Column):
    low: float
    high: float

    @property
    def allowed(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"

    def says_zero(self, text: str) -> bool:
        """Returns whether the text stands for an empty list, as a dash does."""
        return bool(_NOTHING.fullmatch(text)) and text.casefold() != "n/a" and self.low <= 0 <= self.high

    def parse(self, raw: object) -> Any:
        return super().parse(0 if self.says_zero(clean(raw)) else raw)

    def convert(self, text: Any) -> Any:
        value = text if isinstance(text, float) else self._read(text)
        if not self.low <= value <= self.high:
            raise self.refuse(text)
        return value

    def _read(self, text: str) -> float:
        text = narrow(text)
        if _EXPONENT.fullmatch(text):
            return float(text.replace(",", "."))
        found = _NUMBER.fullmatch(text)
        if not found or not (found[3] or found[4]) or (found[1] and found[2]):
            raise self.refuse(text)
        whole, fraction = found[3] or "0", found[4] or ""
        is_grouped = len(fraction) == 3 and int(whole) and len(whole) <= 3
        if is_grouped and (",000" in text or int(whole + fraction) <= self.high):
            raise InputError(
                f"found {quote(text)}, which may mean {whole}{fraction} or {float(f'{whole}.{fraction}'):g}; "
                "write it without a thousands separator."
            )
        return float(f"{found[1]}{found[2]}{whole}.{fraction}")


@dataclass(frozen=True, kw_only=True)
class Whole(Number):
    low: int
    high: int

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    def convert(self, text: Any) -> Any:
        value = super().convert(text)
        if value != int(value):
            raise self.refuse(text)
        return int(value)


@dataclass(frozen=True, kw_only=True)
class Wholes(Whole):
    """A list such as `0 1 2`, of `shortest` to `longest` numbers."""

    longest: int
    shortest: int = 0

    @property
    def allowed(self) -> str:
        count = self.longest if self.shortest == self.longest else f"{self.shortest} to {self.longest}"
        return f"{count} whole numbers from {self.low} to {self.high}, separated by spaces"

    def says_zero(self, text: str) -> bool:
        """Returns whether the text stands for an empty list, as a dash does."""
        return False

    def convert(self, text: Any) -> Any:
        items = [text] if isinstance(text, float) else re.findall(r"[^\s,;/\[\]]+", text)
        if not self.shortest <= len(items) <= self.longest:
            raise self.refuse(text)
        return tuple(Whole.convert(self, item) for item in items)

    def show(self, value: Any) -> str:
        return " ".join(map(str, value))


@dataclass(frozen=True)
class Flag(Column):
    @property
    def allowed(self) -> str:
        return "yes or no"

    @staticmethod
    def mark(raw: object) -> str:
        return narrow(clean(raw)).casefold().removesuffix("\N{VARIATION SELECTOR-16}")

    def says_nothing(self, text: str) -> bool:
        return False

    def convert(self, text: Any) -> Any:
        word = "no" if _NOTHING.fullmatch(str(text)) else self.mark(text)
        if word not in _YES + _NO:
            raise self.refuse(text)
        return word in _YES

    def show(self, value: Any) -> str:
        return "yes" if value else "no"


@dataclass(frozen=True, kw_only=True)
class Choice(Column):
    choices: tuple[str, ...]

    @property
    def allowed(self) -> str:
        return ", ".join(self.choices)

    def says_nothing(self, text: str) -> bool:
        return super().says_nothing(text) and text.casefold() not in map(str.casefold, self.choices)

    def convert(self, text: Any) -> Any:
        text = super().convert(text)
        for same in (str.casefold, fold):
            for choice in self.choices:
                if same(narrow(choice)) == same(narrow(text)):
                    return choice
        raise InputError(f"found {quote(text)}. {did_you_mean(text, self.choices)}")


@dataclass(frozen=True, kw_only=True)
class Reference(Column):
    """The name of a row in another table."""

    table: str

    @property
    def allowed(self) -> str:
        return f"a name from the table {self.table}"


@dataclass(frozen=True, kw_only=True)
class References(Reference):
    """Up to `longest` such names, separated by commas."""

    longest: int

    @property
    def allowed(self) -> str:
        return f"up to {self.longest} names from the table {self.table}, separated by commas"

    def parse(self, raw: object) -> Any:
        return super().parse(", ".join(raw.strip().splitlines()) if isinstance(raw, str) else raw)

    def convert(self, text: Any) -> Any:
        names = tuple(name.strip() for name in re.split("[,;]", super().convert(text)) if name.strip())
        if len(names) > self.longest:
            raise self.refuse(text)
        return names


@dataclass(frozen=True, kw_only=True)
class Words(Column):
    """An ability in the effect vocabulary, which may depend on other tables (tags, say)."""

    vocabulary: Callable[[Any], Vocabulary]
    """Given the rule set."""
    blank: Any = ""

    @property
    def allowed(self) -> str:
        return "an ability in the effect vocabulary, or nothing"

    def parse(self, raw: object) -> Any:
        """Returns an ability's text as one line. A line break separates clauses, unless the line plainly goes on."""
        if isinstance(raw, str) and len(lines := raw.splitlines()) > 1:
            clauses = [re.sub(r"^(?:[•·▪] ?|[-*] (?=\D))", "", line) for line in map(clean, lines) if line]
            raw = " ".join(line if line.endswith(tuple(";:,.")) else f"{line};" for line in clauses).removesuffix(";")
        return super().parse(raw)
