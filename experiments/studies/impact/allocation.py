"""Which items get the games. A quick table races all of them, and the other tables check those that matter most.

The race is successive elimination: each round has twice the deals of the last, and an item leaves once its verdict is
settled.
"""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from experiments.execution.measuring import measure
from experiments.execution.workers import Workers
from experiments.planning.plan import Plan
from experiments.players.panel.tables import first_quick
from experiments.statistics.columns import layout_of
from experiments.statistics.pooling import PanelTally
from experiments.statistics.racing import race, shortlist
from experiments.statistics.sequential import BonferroniLooks
from experiments.statistics.tally import Tally
from experiments.statistics.verdicts import CardVerdict
from experiments.studies.impact.denial import BLANK_USES, USES, WORTH, denial_arms
from experiments.studies.impact.items import Item, ItemKind
from experiments.studies.impact.judging import Judge, Judgement
from experiments.studies.impact.worth import evidence_on

# The rounds of the race at the first table. Each is a look, for which the critical value allows.
_MOST_ROUNDS = 8
# The first round is small enough that every item could stay for this many rounds.
_ROUNDS_FOR_ALL = 3
# Before any is played, an item is taken to cost this many games for each deal.
_GAMES_PER_ITEM = 2
# A standard error needs this many deals.
_FEWEST_DEALS = 2
# The share of the work that goes to the first table, if there are others.
_FIRST_TABLE_SHARE = 0.4
# A later table takes only as many items as can each have this many deals.
_FEWEST_DEALS_AT_A_LATER_TABLE = 250
# A later table that could take all the items this many times over plays a pilot round, which shows what they cost.
_ROOM_FOR_A_PILOT = 4
# The round after a pilot may be this many times larger, which in effect is all the work that is left.
_GROWTH_AFTER_A_PILOT = 100
# A card is called overpowered only once so many tables have weighed it, if the panel has them.
_FEWEST_TABLES = 3
# A blank is taken to be never used once the real card was used this many times, and the blank not once.
_USES_TO_DROP_A_BLANK = 30


@dataclass
class WorthMeasurement:
    """Measures the items at the panel's tables, and keeps a tally for each table that has played."""

    workers: Workers
    tables: Mapping[str, Plan]
    items: Sequence[Item]
    tolerance: float
    precision: float | None = None
    """The half-width to which each worth is wanted, even after its verdict is settled."""
    tallies: dict[str, Tally] = field(default_factory=dict, init=False)

    def play(self, decisions: float) -> None:
        """Spends about this much work at all tables together."""
        first = first_quick(self.tables)
        later = [table for table in self.tables if table != first]
        self._race_at(first, decisions * (_FIRST_TABLE_SHARE if later else 1))
        for table in later:
            self._check_at(table, decisions * (1 - _FIRST_TABLE_SHARE) / len(later))

    def judge(self) -> Judge:
        """Returns the judge of the games so far. The band and the obstacle are the first table's."""
        tally = next(iter(PanelTally(self.tallies).voting.values()))
        return Judge(
            fewest_tables=min(len(self.tallies), _FEWEST_TABLES),
            success=tally.fair if tally.cooperative else None,
            band=self.tolerance * tally.even,
            z=BonferroniLooks(_MOST_ROUNDS).z(len(self.items)),
            obstacle=tally.obstacle(ItemKind.CARD, self.tolerance),
        )

    def judgements(self) -> list[Judgement]:
        """Returns the judgement of each item on the games so far, in the order of `items`."""
        seats = next(iter(self.tables.values())).count
        return self.judge().judge_all([evidence_on(item, self.tallies, seats) for item in self.items])

    def _race_at(self, table: str, decisions: float) -> None:
        """Races all items at the first table."""
        self._play_rounds(table, self.items, decisions, rounds=_MOST_ROUNDS, growth=2, survivors=self._still_open)

    def _check_at(self, table: str, decisions: float) -> None:
        """Measures as many items at a later table as the work pays for, the most urgent first. None drops out."""
        room = int(decisions / self.tables[table].cost / _GAMES_PER_ITEM / _FEWEST_DEALS_AT_A_LATER_TABLE)
        room = max(room, 1)
        rounds = 2 if room > _ROOM_FOR_A_PILOT * len(self.items) else 1
        items = self._most_urgent_first()[:room]
        self._play_rounds(table, items, decisions, rounds=rounds, growth=_GROWTH_AFTER_A_PILOT, survivors=list)

    def _play_rounds(
        self,
        table: str,
        items: Sequence[Item],
        decisions: float,
        *,
        rounds: int,
        growth: int,
        survivors: Callable[[list[Item]], list[Item]],
    ) -> None:
        """Plays the items at one table, in rounds that grow by this factor for as long as the work lasts."""
        plan = self.tables[table]
        self.tallies[table] = Tally(layout_of(plan), plan.count)
        games = decisions / plan.cost
        # Rounds that double come to 1, 3 and 7 times the first one.
        first_rounds = 2 ** min(rounds, _ROUNDS_FOR_ALL) - 1
        first_deals = max(int(games / (_GAMES_PER_ITEM * len(items)) / first_rounds), _FEWEST_DEALS)
        schedule = _Rounds(self.workers, plan, self.tallies[table], growth, games, first_deals)
        race(items, rounds=rounds, batch_size=schedule.batch_size, play=schedule.play, survivors=survivors)

    def _still_open(self, items: list[Item]) -> list[Item]:
        """Returns those of the items that need more games."""
        open_ids = {judgement.evidence.item.id for judgement in self.judgements() if self._is_open(judgement)}
        return [item for item in items if item.id in open_ids]

    def _is_open(self, judgement: Judgement) -> bool:
        evidence = judgement.evidence
        if self.precision and evidence.holders:
            high = evidence.worth.bounds()["high"]
            if high is None or high - evidence.worth.value > self.precision:
                return True
        return judgement.verdict == CardVerdict.UNDECIDED or judgement.may_be_overpowered

    def _most_urgent_first(self) -> list[Item]:
        """Returns all items: the strongest, in turn with those that the players so far hardly use and may misjudge."""
        all_evidence = [judgement.evidence for judgement in self.judgements()]
        measured = [evidence for evidence in all_evidence if evidence.worth.bounds()["low"] is not None]
        strongest = shortlist(measured, [evidence.worth_per_copy for evidence in measured])
        optional = [evidence for evidence in all_evidence if evidence.item.kind != ItemKind.TRAIT]
        rarest = sorted(optional, key=lambda evidence: evidence.use_rate)
        in_turn = [evidence.item for pair in itertools.zip_longest(strongest, rarest) for evidence in pair if evidence]
        return list(dict.fromkeys([*in_turn, *self.items]))


@dataclass
class _Rounds:
    """Plays the rounds at one table, and keeps count of the work that is left."""

    workers: Workers
    plan: Plan
    tally: Tally
    growth: int
    games_left: float
    deals_wanted: int
    """For the next round."""
    deals_played: int = 0

    def batch_size(self, items: list[Item], number: int) -> int:
        """Returns the deals of the next round, or 0 if too little work is left. The first round is always played."""
        if number == 0:
            return self.deals_wanted
        affordable = int(self.games_left / self._games_per_deal(self._without_unused_blanks(items)))
        deals = min(self.deals_wanted, affordable)
        return deals if deals >= _FEWEST_DEALS else 0

    def play(self, items: list[Item], number: int, deals: int) -> None:
        """Measures the items on the next deals."""
        items = self._without_unused_blanks(items)
        arms = denial_arms(self.plan, items, self.deals_played, deals, self.tally)
        measure(self.workers, arms, f"Weighing {len(items)} cards and traits", deals * len(items))
        self.games_left -= deals * self._games_per_deal(items)
        self.deals_played += deals
        self.deals_wanted = deals * self.growth

    def _without_unused_blanks(self, items: list[Item]) -> list[Item]:
        """Returns the items without the blanks that no one uses. Those lose no one anything, yet are most work."""
        return [replace(item, blank=None) if self._has_unused_blank(item) else item for item in items]

    def _has_unused_blank(self, item: Item) -> bool:
        uses = self.tally.ratio(USES, item.id).top
        blank_uses = self.tally.ratio(BLANK_USES, item.id).top
        return item.kind == ItemKind.CARD and uses >= _USES_TO_DROP_A_BLANK and not blank_uses

    def _games_per_deal(self, items: list[Item]) -> float:
        """Returns about how many games one deal takes: the ordinary one, and the replays of each item."""
        return 1 + sum(self._replays_per_deal(item) for item in items)

    def _replays_per_deal(self, item: Item) -> float:
        losses = self.tally.ratio(WORTH, item.id)
        chance_of_use = min(losses.bottom / losses.games, 1.0) if losses.games else 1.0
        if item.kind == ItemKind.CARD and item.blank is not None:
            # Every deal is played with the blank too, which is taken to be used, and so denied, half as often.
            return chance_of_use + (1 + chance_of_use / 2)
        return chance_of_use
