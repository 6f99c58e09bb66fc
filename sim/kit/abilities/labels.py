"""The prompts and labels of an ability's choices, in the card's own words."""

from typing import Any

from sim.kit.layout import Layout
from sim.rules.columns import Words
from sim.rules.steps import Ability, Do
from sim.rules.wording.abilities import words_of_steps
from sim.support.names import capitalised

DECLINED = 0
ACCEPTED = 1


class Labels:
    """Each method takes the `Asked` of a flow that has the variables `ability` and `at`, the number of the step."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def _card(self, asked: Any) -> tuple[str, list[str]]:
        """Returns the name of the row whose ability asks, and its words for each step."""
        ability, ruleset = asked.variables["ability"], asked.ruleset
        for table in self._layout.tables:
            rows = getattr(asked.rules, table)
            for column in ruleset.declared_tables[table].columns if ability.row < len(rows) else ():
                if isinstance(column, Words) and getattr(rows[ability.row], column.name) is ability:
                    row = ruleset.tables[table][ability.row]
                    return row["name"], words_of_steps(row[column.name], ruleset.vocabulary(column))
        raise LookupError("an ability that asks is a cell of the rules")

    def prompt(self, asked: Any) -> str:
        name, words = self._card(asked)
        at = asked.variables["at"]
        is_offer = asked.variables["ability"].effects[at].do == Do.OFFER
        return f"{name}: {words[at]}{'?' if is_offer else '.'}"

    def option(self, asked: Any) -> str:
        ability, at = asked.variables["ability"], asked.variables["at"]
        words, do = self._card(asked)[1], ability.effects[at].do
        if do == Do.PAY_SOME:
            return f"Pay {asked.option}"
        if do == Do.TRANSFER:
            return f"Take {asked.option}"
        if do == Do.OFFER and asked.option == DECLINED:
            return "Decline"
        said = words[at if do == Do.OFFER else _options_of(ability, at)[asked.option - 1]]
        return capitalised(said)


def _options_of(ability: Ability, at: int) -> list[int]:
    """Returns the numbers of the steps that are a choice's options."""
    options = [at + 1]
    while ability.effects[options[-1]].end < ability.effects[at].end:
        options.append(ability.effects[options[-1]].end)
    return options
