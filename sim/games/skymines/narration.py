"""The moves and the table in words."""

from collections import Counter
from collections.abc import Iterable, Iterator

from sim.games.common.wording import Entries, Wording, unseen
from sim.games.skymines.moves import Move, kind_of, subject_of
from sim.games.skymines.play.expansion import entry_cost
from sim.games.skymines.play.markers import markers_left
from sim.games.skymines.play.piles import cards_in_row, cheapest_space, open_slots, price_at
from sim.games.skymines.play.redeal import held_by
from sim.games.skymines.play.tracks import track_of
from sim.games.skymines.state import (
    COMPANIES,
    COMPANY_NAMES,
    FACE_DOWN,
    LETTERS,
    NOTHING,
    PLACES,
    SLOTS,
    Gain,
    Perk,
    Phase,
    Seat,
    State,
)
from sim.interface.scene import BoardView, CellView, Face, LinkView, PieceView, Spot
from sim.language.kernels import bits
from sim.support.names import spoken

_MAP = "map"
_VALUES = [f"{name} share" for name in COMPANY_NAMES]


class Narration(Wording):
    parts = (kind_of, subject_of)
    labels = {
        Move.SET_ASIDE: "Start a collection row with {subject:cards}",
        Move.PLAN: "Plan {subject:cards}",
        Move.LEAVE_EMPTY: "Plan no card",
        Move.RESOURCES: "Use {subject:cards} to buy and to advance",
        Move.EXPAND: "Expand {subject:company} with your energy",
        Move.RESEARCH: "Use {subject:cards} to upload",
        Move.FIELD: "Use {subject:cards}",
        Move.MARKER: "Put a marker on {subject:spaces} for {subject:spaces.cost}",
        Move.DROP_OUT: "Drop out, and take back {subject:row}",
        Move.BUY: "Buy {subject:cards} for {subject:price}",
        Move.STEP: "Advance with {subject:company}{subject:toll}",
        Move.PAY_TOLL: "Advance with {subject:company}{subject:toll}",
        Move.ENTER: "Enter {subject:sectors} for {subject:entry}",
        Move.TAKE_OUTPOST: "Take the outpost from column {subject:nth}",
        Move.RETURN_OUTPOST: "Return the outpost of {state.turn.ousted:company} to column {subject:nth}",
        Move.FLIP: "Pay {rules.flip_cost} to turn the plan on screen {subject} face down",
        Move.UPLOAD: "Upload {subject:#screen}",
        Move.TAKE_PLAN: "Take the plan {subject:plans} ({subject:plans.needs})",
        Move.CASH_IN: "Cash in {state.turn.points:#research point} at {rules.point_coins}",
        Move.PLACE_PLAN: "Put {placing:plans} on screen {subject}",
        Move.SELL: "Sell {subject:cards} for {subject:cards.cost} + {state.turn.sale_premium}",
        Move.COLLECT: "Put {collecting:cards} on {subject:row}",
        Move.STOP: "Stop",
    }
    recapped = (*_VALUES, "tracks", "display", "token", "coins", "shares", "helium", "uploaded")
    placing = property(lambda self: self.state.turn.plans[self.state.turn.plans_placed])
    collecting = property(lambda self: self.player.played[self.state.slot])

    def label_for_others(self, move: int, after: State) -> str | None:
        if self.state.phase != Phase.PLANNING:
            return self.label(move)
        # The number of cards is secret too, so a whole plan is told once, as it ends.
        return "Plan in secret" if after.active != self.state.active else None

    def turned_up(self, move: int, after: State) -> Iterator[str]:
        if self.state.phase == Phase.PLANNING and after.phase != Phase.PLANNING:
            for seat in range(self.rules.players):
                planned = [card for card in after.seats[seat].played[:SLOTS] if card != NOTHING]
                yield f"{self.seat(seat)} reveals {self.format_field(planned, 'cards+') or 'no card'}."

    def company(self, company: int) -> str:
        return COMPANY_NAMES[company]

    def gain(self, what: int) -> str:
        return f"{COMPANY_NAMES[what]} steps" if what < COMPANIES else spoken(Gain(what).name)

    def row(self, row: int) -> str:
        return f"row {row + 1} ({self.format_field(cards_in_row(self.player, row), 'cards+') or 'empty'})"

    def price(self, card: int) -> str:
        price = price_at(self.state, self.rules, self.player, cheapest_space(self.state, self.rules, card))
        return self.format_field(price, "#coin" if self.state.phase == Phase.BUYING else "#unit")

    def toll(self, company: int) -> str:
        toll = track_of(self.state, self.rules, company).toll[self.player.position[company]]
        return f", paying a toll of {toll}" if toll else ""

    def entry(self, sector: int) -> str:
        state, owner = self.state, self.state.owner[sector]
        cost = entry_cost(state, self.rules, state.companies[state.turn.company], sector)
        return f"{cost} energy" + (f", ousting {COMPANY_NAMES[owner]}" if owner != NOTHING else "")

    def _cards(self, cards: Iterable[int], note: str = "") -> list[Face]:
        return [self.face("cards", card, note) for card in cards if card != NOTHING]

    def _plan(self, plan: int, note: str) -> Face:
        token = plan - len(self.ruleset.tables["plans"])
        if plan == FACE_DOWN:
            return Face("face down", "needs nothing and gives nothing", note)
        return self.face("plans", plan, note) if token < 0 else self.face("tokens", token, note)

    def boards(self) -> list[BoardView]:
        sectors = range(self.rules.sector_count)
        cells = [self._sector(sector) for sector in sectors]
        return [BoardView(_MAP, "map", cells, [border for sector in sectors for border in self._borders(sector)])]

    def spots(self, move: int) -> list[Spot]:
        if kind_of(move) != Move.ENTER:
            return []
        return [Spot(_MAP, self.format_field(subject_of(move), "sectors"))]

    def _sector(self, sector: int) -> CellView:
        """Returns a sector with its outpost, which is a company's and so belongs to no seat."""
        face, company = self.face("sectors", sector), self.state.owner[sector]
        outposts = [] if company == NOTHING else [PieceView(Face(COMPANY_NAMES[company]))]
        return CellView(label=face.name, text=face.text, pieces=outposts)

    def _borders(self, sector: int) -> Iterator[LinkView]:
        """Yields the borders with the sectors that come later in the table. A double one has a length of 2."""
        land, start = self.rules.sectors[sector], self.format_field(sector, "sectors")
        for length, neighbours in ((1, land.single), (2, land.double)):
            for neighbour in bits(neighbours):
                if neighbour > sector:
                    end = self.format_field(neighbour, "sectors")
                    yield LinkView(label=f"{start} to {end}", start=start, end=end, length=length)

    def _station(self, company: int) -> str:
        holder, station = self.state.companies[company], self.rules.stations[company]
        ends = (station.length - holder.last_vacant)[: station.columns]
        return " / ".join(" ".join(map(str, station.icons[n, holder.vacant[n] : end])) for n, end in enumerate(ends))

    def table(self) -> Entries:
        state, rules, turn = self.state, self.rules, self.state.turn
        display = zip(state.display[: rules.display_size], rules.surcharge, strict=False)
        offers = zip(state.offers[: state.offer_count], state.supplement, strict=False)
        return {
            "round": f"{state.round} of {rules.rounds}",
            "first player": self.seat(state.first_player),
            "units to spend": turn.units,
            "research points": turn.points,
            **{name: holder.value for name, holder in zip(_VALUES, state.companies, strict=True)},
            **{f"icons under {name}'s outposts": self._station(company) for company, name in enumerate(COMPANY_NAMES)},
            "tracks": [self.face("tracks", state.companies[n].track, name) for n, name in enumerate(COMPANY_NAMES)],
            "display": [face for card, extra in display for face in self._cards([card], f"+{extra}")],
            "deck": unseen(rules.letter_start[LETTERS] - state.deck_top),
            "plans": [self._plan(plan, f"with {coins} coins" if coins else "") for plan, coins in offers if plan >= 0],
            "free spaces": [self.face("spaces", space) for space in bits(rules.board_spaces & ~state.occupied)],
        }

    def side(self, seat: int, player: Seat, is_own: bool) -> Entries:
        rules, is_planning = self.rules, self.state.phase == Phase.PLANNING
        is_secret, slots = is_planning and not is_own, list(bits(open_slots(rules, player)))
        face_up = [player.played[place] for place in (range(PLACES) if is_planning else bits(player.face_up))]
        used = (Counter(player.played.tolist()) - Counter(face_up)).elements()
        screens = [(n, plan) for n, plan in enumerate(player.screens[: rules.screens + 1]) if n > player.uploaded]
        perks = [f"{spoken(perk.name)} +{player.perks[perk]}" for perk in Perk if player.perks[perk]]
        shares = zip(COMPANY_NAMES, player.shares, player.position, strict=True)
        return {
            "token": [self.face("tokens", player.token)],
            "coins": player.coins,
            "shares": ", ".join(f"{name} {count} (space {at})" for name, count, at in shares),
            "helium": f"{player.helium} of {rules.tank_end}, worth {rules.tank_coins[player.helium]}",
            "uploaded": f"{player.uploaded} of {rules.screens}, worth {rules.research_coins[player.uploaded]}",
            "markers left": "dropped out" if player.dropped_out else markers_left(rules, player),
            "bonuses": ", ".join(perks) or None,
            "hand": self._cards(sorted(held_by(player)) if is_secret else player.hand[: player.hand_size]),
            "played": self._cards(player.played[SLOTS:] if is_secret else face_up) + self._cards(used, "used"),
            "rows": [face for row in slots for face in self._cards(cards_in_row(player, row), f"row {row + 1}")],
            "screens ahead": [self._plan(plan, f"screen {screen}") for screen, plan in screens if plan != NOTHING],
            "own spaces": [self.face("spaces", n) for n in bits(player.spaces & ~rules.board_spaces)] or None,
        }
