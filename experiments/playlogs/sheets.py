"""A log kept in a sheet, with a row for each game or for each player. BoardGameGeek's CSV is of the first kind."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from experiments.playlogs.cells import RESULTS, TIES, LogCells
from experiments.playlogs.exports import geek_id
from experiments.playlogs.headings import OF_A_PERSON
from experiments.playlogs.plays import IGNORED, UNFINISHED, Person, Play, minutes_of, place_of, score_of
from sim.interface.game import MAX_PLAYERS
from sim.sheets.grid import Line, clean
from sim.sheets.headings import bare
from sim.support.errors import fold, quote


def _items(raw: Any) -> list[str]:
    return [item for item in map(clean, re.split(r"[,;/&+|\n]| and | vs?\.? ", str(raw or ""))) if item]


class LogSheet(LogCells):
    def plays(self) -> list[Play]:
        is_by_player = not self.slots and any(self.has(field) for field in ("name", "role", "seat", "rank"))
        is_by_player = is_by_player and not (self.has("players") and not self.has("id") and self._is_solo())
        groups = self._groups() if is_by_player else [[line] for line in self.lines]
        return [self._play(lines, is_by_player) for lines in groups]

    def _is_solo(self) -> bool:
        return self.holds("players", lambda text: text == "1")

    def _groups(self) -> list[list[Line]]:
        """The lines of each game. Its number and date may stand on its first line only."""
        field = "id" if self.has("id") else "date"
        if not self.has(field):
            raise self.error(self.header, None, "with a row for each player, add a column Game that numbers the games.")
        groups: dict[tuple[str, ...], list[Line]] = defaultdict(list)
        key: tuple[str, ...] = ("", "", "")
        for line in self.lines:
            own = tuple(fold(self.text(line, name)) for name in (field, "date", "title"))
            key = tuple(new or old for new, old in zip(own, key, strict=True))
            groups[key].append(line)
        for lines in groups.values():
            seats = [seat for line in lines if (seat := self.place(line, "seat"))]
            names = [name for line in lines if (name := fold(self.text(line, "name"))) and "anonym" not in name]
            winners = sum(self.flag(line, "won") for line in lines) if field == "date" else 0
            if len(set(seats)) < len(seats) or len(set(names)) < len(names) or winners > 1:
                message = "these rows seem to hold several games. Give each game its own number, in a column Game."
                raise self.error(lines[0], None, message)
        return list(groups.values())

    def _person(self, line: Line, slot: str = "") -> Person:
        has_won = any(self.has("won", other) for other in (slot, *self.slots) if other or not slot)
        is_character = bool(slot) and not slot.isdigit()
        return Person(
            name=self.text(line, "name", slot) or self.text(line, "username", slot),
            role=slot if is_character else self.text(line, "role", slot),
            colour=self.text(line, "colour", slot),
            team=self.text(line, "team", slot),
            seat=int(slot) if self.slots.get(slot) else self.place(line, "seat", slot),
            starts=self.flag(line, "starts", slot),
            won=self.flag(line, "won", slot) if has_won else None,
            rank=self.place(line, "rank", slot),
            score=score_of(self.cell(line, "score", slot)),
        )

    def _people_in(self, line: Line) -> dict[str, Person]:
        """By slot."""
        filled = [s for s in self.slots if any(self.text(line, field, s) not in ("", "0") for field in OF_A_PERSON)]
        filled = [s for s in self.slots if s in filled or (not s.isdigit() and self.text(line, "score", s))]
        people = {slot: self._person(line, slot) for slot in filled}
        if self.slots:
            return people
        count = place_of(self.text(line, "players"))
        lists = [_items(self.cell(line, field)) for field in ("players", "roles", "scores")]
        lists[0] = [] if count else lists[0]
        size = count or max(map(len, lists))
        if any(items and len(items) != size for items in lists) or size > 10 * MAX_PLAYERS:
            raise self.error(line, None, "its lists of players, characters and scores differ in length.")
        names, roles, scores = (items or [""] * size for items in lists)
        alone = self._person(line) if size == 1 else Person()
        return {
            f"listed {place}": Person(name or alone.name, role or alone.role, score=score_of(score or alone.score))
            for place, (name, role, score) in enumerate(zip(names, roles, scores, strict=True))
        }

    def _named(self, line: Line, field: str, people: dict[str, Person]) -> Iterator[Person]:
        """Those whom a cell names: by name, by character, or as `Player 2`."""

        def meant(text: str) -> list[Person]:
            number = re.fullmatch(r"(seat|player|p|) ?([0-9]{1,2})", fold(text))
            by_name = [p for p in people.values() if fold(p.name) == fold(text) and field != "winning role"]
            by_role = [p for p in people.values() if fold(text) in map(fold, (p.role, p.colour, p.team))]
            if by_name and by_role and by_name[0] is not by_role[0] and not self._names_people(field):
                raise self.error(line, self.columns[field, ""], f"{quote(text)} is both a player and a character.")
            if by_name or by_role or not number:
                return by_name or by_role
            if number[1] == "seat":
                return [person for person in people.values() if person.seat == int(number[2])]
            return [people[number[2]]] if number[2] in people else []

        whole = self.text(line, field)
        for text in [whole] if meant(whole) else _items(whole):
            if not meant(text) and fold(text) not in TIES:
                raise self.error(line, self.columns[field, ""], f"{quote(text)} is none of this game's players.")
            yield from meant(text)

    def _names_people(self, field: str) -> bool:
        return not self.holds(field, lambda text: fold(text) in map(fold, (*self.characters, *TIES)))

    def _play(self, lines: Sequence[Line], is_by_player: bool) -> Play:
        def first(field: str) -> Line:
            return next((line for line in lines if self.text(line, field)), lines[0])

        def text(field: str) -> str:
            return self.text(first(field), field)

        people = {f"row {line.number}": self._person(line) for line in lines} if is_by_player else None
        people = people or self._people_in(lines[0])
        play = Play(text("title") if self.has("title") else None, list(people.values()))
        play.place = f"row {lines[0].number}"
        if "playid" in map(bare, self.header.cells.values()) and self.has("title") and self.slots:
            play.ids = geek_id(text("id"))
        if text("minutes"):
            is_in_hours = re.search(r"\b(hours?|hrs?|h)\b", fold(self.header.cells[self.columns["minutes", ""]]))
            play.minutes = minutes_of(self.cell(first("minutes"), "minutes"), 60 if is_in_hours else 1)
            play.remarks += ["its length cannot be read"] * (play.minutes is None and text("minutes") != "0")
        for field, reader in (("score", score_of), ("seat", place_of)):
            cells = ((line, field, slot) for line in lines for slot in ("", *self.slots))
            if any(self.text(*cell) and reader(self.cell(*cell)) is None for cell in cells):
                play.remarks.append(f"a {field} cannot be read")
        if self.flag(first("unfinished"), "unfinished") or (
            text("finished") and not self.flag(first("finished"), "finished")
        ):
            play.left_out = UNFINISHED
        elif self.flag(first("ignored"), "ignored"):
            play.left_out = IGNORED
        count = place_of(text("players"))
        if count and count != len(people):
            play.left_out = play.left_out or "not as many players as it says"
        if people and not play.left_out:
            self._mark(play, people, {field: first(field) for field in (*RESULTS, "starter")}, is_by_player)
        return play

    def _mark(self, play: Play, people: dict[str, Person], lines: dict[str, Line], is_by_player: bool) -> None:
        """Sets who started and who won, from the cells that are about the whole game."""
        said = {field: self.text(line, field) for field, line in lines.items()}
        is_anonymous = not any(person.name or person.role or person.seat for person in play.people)
        if not is_by_player and self.has("won"):
            for person in play.people:
                person.won = self.flag(lines["won"], "won") if said["won"] else False
            play.left_out = "no winner" * (not said["won"])
        if not any(self.has(field) for field in ("winner", "winning seat", "winning role")):
            winners = None
        elif is_anonymous and not any(person.score is not None for person in play.people) and self.has("winning seat"):
            # Nobody is told from another, so any of them can stand for each seat.
            for seat, person in enumerate(play.people, 1):
                person.seat = seat
            winners = self._in_seats(lines["winning seat"], play)
        elif said["winner"] or said["winning role"]:
            field = "winner" if said["winner"] else "winning role"
            winners = [] if is_anonymous and not self.slots else list(self._named(lines[field], field, people))
        else:
            winners = self._in_seats(lines["winning seat"], play)
        if winners is not None:
            for person in play.people:
                person.won = any(person is winner for winner in winners)
            play.is_tie = not winners and any(fold(text) in TIES for text in said.values())
        if said["starter"] and not (is_anonymous and not self.slots):
            for person in self._named(lines["starter"], "starter", people):
                person.starts = True

    def _in_seats(self, line: Line, play: Play) -> list[Person]:
        texts = [text for text in _items(self.text(line, "winning seat")) if fold(text) not in TIES]
        seats = list(map(place_of, texts))
        if not all(seat and seat <= len(play.people) for seat in seats):
            message = f"found {quote(', '.join(texts))}; allowed: a seat from 1 to {len(play.people)}."
            raise self.error(line, self.columns["winning seat", ""], message)
        return [person for person in play.people if person.seat in seats]
