"""The things whose worth `impact` measures: cards, traits, or else the kinds of move."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from experiments.planning.plan import Plan
from experiments.players.lone import characters_at
from experiments.players.panel.challenging import kinds_in_use
from experiments.statistics.columns import labels_of, layout_of
from experiments.statistics.verdicts import StoredEnum
from experiments.studies.impact.lookup import (
    copies_in_a_game,
    cost_column,
    family_of,
    has_values,
    is_starting_card,
    rows_named,
)
from sim.rulefiles.defaults import changed
from sim.rules.ruleset import RuleSet
from sim.support.errors import InputError


class ItemKind(StoredEnum):
    """What a row of `impact` is about."""

    CARD = "card"
    TRAIT = "trait"
    MOVE = "kind of move"
    CHARACTER = "character"
    """A character is not taken away. Its worth is its win rate less the fair share."""


@dataclass(frozen=True, eq=False)
class Item:
    """A card, a trait or a kind of move that can be taken away from a player."""

    kind: ItemKind
    name: str
    blank: RuleSet | None
    """The rules in which the item does nothing, if the game says how to make them."""
    holder_column: str = ""
    holder_label: str = ""
    """A player holds a trait if this is their value in `holder_column`, such as the name of their character."""
    table: str = ""
    """The table of the rule set that lists a card."""
    family: str = ""
    """A card is compared with those that have the same. It is its table, unless that tells kinds of card apart."""
    is_starting: bool = False
    is_empty: bool = False
    """Whether the card is its own blank, and has no number but its cost and its copies."""
    copies: float = 0
    """The copies of a card in one game, or 0 if that is not known."""
    cost: int | None = None

    @property
    def id(self) -> str:
        """The name under which the item's sums are kept in a tally."""
        return f"{self.kind}: {self.name}"


def items_of(plan: Plan) -> list[Item]:
    """Returns the cards and traits that are in play, or the kinds of move if the game has neither."""
    items = [*_cards(plan), *_traits(plan)]
    return items or [Item(ItemKind.MOVE, kind, None) for kind in kinds_in_use(plan)]


def _cards(plan: Plan) -> Iterator[Item]:
    """Yields each card, with what its row in the tables says of its copies and cost."""
    rows = rows_named(plan, set(plan.match.cards))
    for card in plan.game.cards(plan.ruleset):
        table, row = rows.get(card.name, ("", {}))
        column = cost_column(plan, table) if table else None
        blank = _blank_rules(plan, card.blank, card.name)
        # A card that is its own blank may still do something in the game's code, which only its denial shows.
        is_own_blank = blank is not None and blank.digest() == plan.ruleset.digest()
        yield Item(
            ItemKind.CARD,
            card.name,
            None if is_own_blank else blank,
            table=table,
            family=family_of(plan, table, row) if table else "",
            is_empty=is_own_blank and not (table and has_values(plan, table, row)),
            is_starting=is_starting_card(row),
            copies=copies_in_a_game(plan, card.name, row),
            cost=row[column.name] if column else None,
        )


def _traits(plan: Plan) -> Iterator[Item]:
    """Yields each trait that some player may hold, and that can be blanked."""
    labels = {**labels_of(layout_of(plan), "players"), "character": characters_at(plan)}
    for trait in plan.game.traits(plan.ruleset):
        if trait.label not in labels[trait.column]:
            continue
        if blank := _blank_rules(plan, trait.blank):
            yield Item(ItemKind.TRAIT, trait.name, blank, holder_column=trait.column, holder_label=trait.label)


def _blank_rules(plan: Plan, changes: Mapping[str, object], card: str = "") -> RuleSet | None:
    """Returns the rules with the changes that blank an item.

    It returns None if there are no changes, if they break a rule, or if they remove a character or the card itself.
    """
    if not changes:
        return None
    try:
        blanked = plan.but(ruleset=changed(plan.ruleset, changes))
        keeps_cast = blanked.match.cast.names == plan.match.cast.names
        keeps_card = not card or card in blanked.match.cards
    except InputError:
        return None
    return blanked.ruleset if keeps_cast and keeps_card else None
