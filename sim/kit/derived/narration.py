"""A replay's lines: each move's label, then what it changed, as one who sees everything would tell it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sim.interface.game import Step
from sim.kit.derived.scenes import reading
from sim.kit.layout import Layout, Site
from sim.kit.moves import Moves
from sim.kit.parts.pieces import Dice, Spaces
from sim.kit.parts.piles import Cards, SeenBy


def _change(layout: Layout, site: Site, step: Step, old: Any, new: Any) -> str:
    """`old` is None at the set-up. Decks, bags and a player's face-up piles are left to the labels."""
    if site.holds(Spaces):
        return ""
    if site.holds(Dice):
        return " ".join(map(str, new)) if old is None or old._chance.counter != new._chance.counter else ""
    if site.holds(Cards):
        names = step.ruleset.names(layout.table_of(site.shape.table))
        gained = Counter(new) - Counter(old or ())
        if site.seen_by in (SeenBy.OWNER, SeenBy.OTHERS):
            is_new = gained or old is not None and set(new._tokens[: new.size]) - set(old._tokens[: old.size])
            return ", ".join(names[card] for card in new) if is_new else ""
        is_told = gained and not site.owned and site.seen_by == SeenBy.EVERYONE
        return f"+ {', '.join(names[card] for card in gained.elements())}" if is_told else ""
    now = reading(site, new)
    return str(now) if (now not in (0, "no", "none") if old is None else now != reading(site, old)) else ""


def narrate(layout: Layout, moves: Moves, step: Step) -> Iterator[str]:
    if step.move is not None:
        yield f"{step.names[step.before.active]}: {moves.label(step.before, step.rules, step.ruleset, step.move)}"
    yield from ("  " + " ".join(map(str, event)) for event in step.events)
    changes: dict[int | None, list[str]] = {owner: [] for owner in (*range(step.rules.players), None)}
    for site in layout.sites:
        for (name, owner, old), (_, _, new) in zip(
            site.instances(step.before), site.instances(step.after), strict=True
        ):
            if change := _change(layout, site, step, None if step.move is None else old, new):
                changes[owner].append(f"{name} {change}")
    for owner, own in changes.items():
        if own:
            yield f"    {'Table' if owner is None else step.names[owner]} now: {'; '.join(own)}"
