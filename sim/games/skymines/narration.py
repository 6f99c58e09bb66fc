"""The moves and the table in words."""

from collections import Counter
from collections.abc import Iterable, Iterator

from sim.games.common.wording import Entries, Wording, points_by_kind, unseen
from sim.games.skymines.components import PlanRewards
from sim.games.skymines.moves import Move, kind_of, subject_of
from sim.games.skymines.play.expansion import entry_cost
from sim.games.skymines.play.markers import markers_left
from sim.games.skymines.play.piles import cards_in_row, cheapest_space, open_slots, price_at
from sim.games.skymines.play.redeal import held_by
from sim.games.skymines.play.tracks import track_of
from sim.games.skymines.ruleset import card_texts
from sim.games.skymines.scoring import PlayerMeasures, record_points
from sim.games.skymines.state import (
    COMPANIES,
    COMPANY_NAMES,
    FACE_DOWN,
    LETTERS,
    NOTHING,
    PLACES,
    SLOTS,
    Gain,
    Kind,
    Perk,
    Phase,
    Seat,
    State,
)
from sim.interface.faces import SEPARATOR, ability_text
from sim.interface.scene import BoardView, CellView, Face, LinkView, PieceView, Spot
from sim.language.kernels import bits
from sim.language.records import Array
from sim.support.counting import counted
from sim.support.names import listing, spoken

_MAP = "map"
_ICON = "coin icon"
_VALUES = [f"value of a share of {name}" for name in COMPANY_NAMES]
_SHARES = [f"{name} shares" for name in COMPANY_NAMES]
_STOPPING = {
    Phase.SPENDING: "The units that are left are lost.",
    Phase.TOLL: "You pay nothing, and lose the steps that are left on this track.",
    Phase.ENTERING: "The energy that is left is lost, and you gain the rewards of the sectors entered.",
}


def _progress(position: int, end: int, coins: Array) -> str:
    """Returns a position on the tank or the research track, what it is worth, and where it is next worth more."""
    words = f"{position} of {end}, worth {counted(coins[position], 'coin')}"
    higher = next((later for later in range(position + 1, end + 1) if coins[later] > coins[position]), None)
    return words if higher is None else f"{words} ({coins[higher]} at {higher})"


def _score_in_words(points: PlayerMeasures) -> str:
    """Returns the parts of a score as the text of a card."""
    names = {"cash": "Coins", "tank": "Helium", "research": "Screens uploaded"}
    names |= {name.lower(): f"{name} shares" for name in COMPANY_NAMES}
    return SEPARATOR.join(f"{names[kind]}: {coins}" for kind, coins in points_by_kind(points).items())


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
    explanations = {
        Move.PLAN: "It lies face down until all have planned. You use it in this round.",
        Move.LEAVE_EMPTY: "{leaving_empty}",
        Move.RESOURCES: (
            "Each unit is a step on a company's track, or goes towards the price of one card.{subject:addable}"
        ),
        Move.MARKER: "It takes one of your markers, and costs {subject:marker_cost}.",
        Move.SELL: "You get its printed cost and {state.turn.sale_premium:#coin} more.",
        Move.UPLOAD: "{subject:upload_reward}",
        Move.CASH_IN: "All the points that are left become coins, at {rules.point_coins:#coin} for each.",
        Move.EXPAND: "It uses {energy_cards:cards+}, for outposts that can make a share of it worth more.",
        Move.RESEARCH: "You upload as many of your next screens as your face-up cards allow, or none.",
        Move.DROP_OUT: "You take no more turns this round, and each card that you planned goes to a row.",
        Move.STEP: "It costs 1 unit.",
        Move.PAY_TOLL: "You then take the steps that are left.",
        Move.ENTER: "{subject:sector_reward}",
        Move.TAKE_OUTPOST: (
            "It uncovers {subject:uncovered} in the {state.turn.company:company} station."
            " {subject:rest_of_column}{expansion_ends}"
        ),
        Move.RETURN_OUTPOST: "It covers {subject:covered_coins} in the {state.turn.ousted:company} station.",
        Move.TAKE_PLAN: "It costs {subject:plan_price}. You put it on a screen once your points are spent.",
        Move.PLACE_PLAN: "{subject:replaced}",
        Move.COLLECT: "You get it back when you take back that row.",
        Move.STOP: "{stopping}",
    }
    prompts = {
        Phase.SETTING_ASIDE: "Which card starts your next collection row?",
        Phase.PLANNING: "Plan card {slot_in_words} for this round.",
        Phase.ACTION: "Use a face-up card, put down a marker, or drop out of the round.",
        Phase.SPENDING: "Spend {state.turn.units:#unit}{spending}.{adding}",
        Phase.TOLL: "A toll halts your steps with {state.turn.company:company}. Do you pay it?",
        Phase.ENTERING: "Where does {state.turn.company:company} expand, with {state.turn.units} energy?",
        Phase.TAKING_OUTPOST: "Which column gives the outpost for {state.turn.sector:sectors}?",
        Phase.RETURNING_OUTPOST: "Which column takes back the ousted outpost of {state.turn.ousted:company}?",
        Phase.UPLOADING: "How many screens do you upload?{last_reward_only}",
        Phase.SPENDING_POINTS: "Spend {state.turn.points:#research point} on plans, or cash in.",
        Phase.PLACING: "On which screen do you put {placing:plans}? You upload your screens in order.",
        Phase.BUYING: "Buy one card of the display with coins, or stop.",
        Phase.SELLING: "Sell one card from your hand, or stop.",
        Phase.COLLECTING: "Which row does {collecting:cards} go to? Each card goes to a different one.",
    }
    recapped = (*_VALUES, "tracks", "display", "token", "coins", *_SHARES, "helium", "screens uploaded")
    placing = property(lambda self: self.state.turn.plans[self.state.turn.plans_placed])
    collecting = property(lambda self: self.player.played[self.state.slot])
    stopping = property(lambda self: _STOPPING.get(self.state.phase, ""))

    @property
    def energy_cards(self) -> list[int]:
        return self._face_up(Kind.ENERGY)

    def _face_up(self, *kinds: int) -> list[int]:
        """Returns the mover's face-up cards of these kinds."""
        face_up = (self.player.played[place] for place in bits(self.player.face_up))
        return [card for card in face_up if self.rules.cards[card].kind in kinds]

    @property
    def expansion_ends(self) -> str:
        return (
            "" if self.state.turn.units else " With no energy left, you then gain the rewards of the sectors entered."
        )

    @property
    def leaving_empty(self) -> str:
        return "This slot stays empty." if self.rules.linked_slots else "This ends your planning for the round."

    @property
    def slot_in_words(self) -> str:
        slots = list(bits(open_slots(self.rules, self.player)))
        return f"{slots.index(self.state.slot) + 1} of {len(slots)}"

    @property
    def spending(self) -> str:
        """Returns what the units can still be spent on."""
        return " on steps, and on one card at most" if self.state.turn.may_buy else " on steps"

    @property
    def adding(self) -> str:
        """Returns the offer to add further cards to a resource action, while it stands."""
        turn = self.state.turn
        names = self._joining(turn.resource) if turn.may_add else []
        return f" Before you spend any, you may add {listing(names)}." if names else ""

    def addable(self, card: int) -> str:
        """Returns which cards can still join the resource action, once this one is used."""
        state = self.state
        names = self._joining(self.rules.cards[card].kind if state.phase == Phase.ACTION else state.turn.resource)
        names.remove(self.format_field(card, "cards"))
        return f" You can then add {listing(names)} to the same action." if names else ""

    def _joining(self, resource: int) -> list[str]:
        """Returns the names of the face-up cards that can go into an action with this resource."""
        return [self.format_field(card, "cards") for card in self._face_up(resource, Kind.BOOST)]

    def marker_cost(self, space: int) -> str:
        return counted(self.rules.spaces[space].cost, "coin")

    @property
    def last_reward_only(self) -> str:
        return "" if self.rules.plan_rewards == PlanRewards.EVERY else " Only the last one gives its reward."

    def upload_reward(self, screens: int) -> str:
        """Returns whose rewards an upload of so many screens earns."""
        first = self.player.uploaded + 1
        names = [self._plan(plan, "").name for plan in self.player.screens[first : first + screens]]
        if not names:
            return "You gain only what the scientist gives."
        if len(names) == 1 or self.rules.plan_rewards == PlanRewards.EVERY:
            return f"You gain the reward of {listing(names)}."
        return f"You gain the reward of {names[-1]}, but not of {listing(names[:-1])}."

    def sector_reward(self, sector: int) -> str:
        reward = ability_text(self.ruleset.tables["sectors"][sector], "reward")
        return f"When the expansion ends, you gain: {reward}." if reward else "It has no reward."

    def plan_price(self, plan: int) -> str:
        return self.format_field(self.rules.plan_points[self.rules.plans[plan].stack], "#research point")

    def uncovered(self, column: int) -> str:
        company = self.state.turn.company
        return counted(self.rules.stations[company].icons[column, self.state.companies[company].vacant[column]], _ICON)

    def rest_of_column(self, column: int) -> str:
        """Returns what the outposts after this one will uncover."""
        later = self._covered_icons(self.state.turn.company, column)[1:]
        if not later:
            return "That empties the column."
        return f"The next outposts of this column uncover {listing(later)}, in that order."

    def _covered_icons(self, company: int, column: int) -> list[int]:
        """Returns the coin icons under the outposts of a column, from the next to be taken."""
        holder, station = self.state.companies[company], self.rules.stations[company]
        return station.icons[
            column, holder.vacant[column] : station.length[column] - holder.last_vacant[column]
        ].tolist()

    def covered_coins(self, column: int) -> str:
        company = self.state.turn.ousted
        last_taken = self.state.companies[company].vacant[column] - 1
        return counted(self.rules.stations[company].icons[column, last_taken], _ICON)

    def replaced(self, screen: int) -> str:
        """Returns what a new plan would take the place of on a screen."""
        plan = self.player.screens[screen]
        return f"It takes the place of {self._plan(plan, '').name}." if plan >= 0 else ""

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
            return Face("a face-down plan", "needs nothing and gives nothing", note)
        if token < 0:
            return self.face("plans", plan, note)
        row = self.ruleset.tables["tokens"][token]
        return Face(row["name"], SEPARATOR.join(card_texts.needs_and_reward(self.ruleset, "tokens", row)), note)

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

    def _station(self, company: int) -> Face:
        """Returns a station, with the coins under the outposts of each column from the next to be taken."""
        columns = [
            "Each uncovered coin icon adds 1 to the value of a share",
            "Icons under the outposts, the next first:",
        ]
        for column in range(self.rules.stations[company].columns):
            icons = self._covered_icons(company, column)
            columns.append(f"Column {column + 1}: {', '.join(map(str, icons)) or 'empty'}")
        return Face(f"{COMPANY_NAMES[company]} station", SEPARATOR.join(columns))

    def _track(self, company: int) -> Face:
        face = self.face("tracks", self.state.companies[company].track)
        return Face(f"{COMPANY_NAMES[company]} track {face.name}", face.text)

    def _offered_plan(self, plan: int, coins: int) -> Face:
        return self._plan(plan, self.plan_price(plan) + (f", comes with {counted(coins, 'coin')}" if coins else ""))

    def _display(self) -> list[Face]:
        """Returns the cards for sale, each with its price to the viewer."""
        state, rules = self.state, self.rules
        buyer = self.player if self.viewer is None else state.seats[self.viewer]
        spaces = (space for space in range(rules.display_size) if state.display[space] != NOTHING)
        return [self.face("cards", state.display[n], f"price {price_at(state, rules, buyer, n)}") for n in spaces]

    def table(self) -> Entries:
        state, rules, turn = self.state, self.rules, self.state.turn
        is_expanding = Phase.ENTERING <= state.phase <= Phase.RETURNING_OUTPOST
        offers = zip(state.offers[: state.offer_count], state.supplement, strict=False)
        return {
            "round": f"{state.round} of {rules.rounds}",
            "first player": self.seat(state.first_player),
            "next first player": self.seat(state.next_first_player),
            "energy to spend" if is_expanding else "units to spend": turn.units or None,
            "research points to spend": turn.points or None,
            **{name: holder.value for name, holder in zip(_VALUES, state.companies, strict=True)},
            "display": self._display(),
            "deck": unseen(rules.letter_start[LETTERS] - state.deck_top),
            "plans": [self._offered_plan(plan, coins) for plan, coins in offers if plan >= 0],
            "free spaces": [self.face("spaces", space) for space in bits(rules.board_spaces & ~state.occupied)],
            "tracks": [self._track(company) for company in range(COMPANIES)],
            "stations": [self._station(company) for company in range(COMPANIES)],
        }

    def side(self, seat: int, player: Seat, is_own: bool) -> Entries:
        rules, is_planning = self.rules, self.state.phase == Phase.PLANNING
        is_secret, slots = is_planning and not is_own, list(bits(open_slots(rules, player)))
        face_up = [player.played[place] for place in (range(PLACES) if is_planning else bits(player.face_up))]
        used = (Counter(player.played.tolist()) - Counter(face_up)).elements()
        screens = [(n, plan) for n, plan in enumerate(player.screens[: rules.screens + 1]) if n > player.uploaded]
        perks = [card_texts.perk(perk, player.perks[perk]) for perk in Perk if player.perks[perk]]
        turn, points = self.state.turn, PlayerMeasures()
        record_points(self.state, rules, player, points)
        used_note = "" if player.dropped_out else "used"
        to_place = turn.plans[turn.plans_placed : turn.plans_taken] if seat == self.state.active else ()
        return {
            "score if the game ended now": points.score,
            "coins": player.coins,
            **{f"{name} track": space for name, space in zip(COMPANY_NAMES, player.position, strict=True)},
            **dict(zip(_SHARES, player.shares, strict=True)),
            "helium": _progress(player.helium, rules.tank_end, rules.tank_coins),
            "screens uploaded": _progress(player.uploaded, rules.screens, rules.research_coins),
            "markers left": None if player.dropped_out else markers_left(rules, player),
            "status": "dropped out of this round" if player.dropped_out else None,
            "bonuses": ", ".join(perks) or None,
            "hand": self._cards(sorted(held_by(player)) if is_secret else player.hand[: player.hand_size]),
            "action area": self._cards(player.played[SLOTS:] if is_secret else face_up) + self._cards(used, used_note),
            "rows": [face for row in slots for face in self._cards(cards_in_row(player, row), f"row {row + 1}")],
            "plans to place": [self._plan(plan, "") for plan in to_place] or None,
            "screens ahead": [self._plan(plan, f"screen {screen}") for screen, plan in screens if plan != NOTHING],
            "own spaces": [self.face("spaces", n) for n in bits(player.spaces & ~rules.board_spaces)] or None,
            "token": [self.face("tokens", player.token)],
            "scoring": [Face(f"Score of {self.seat(seat)}", _score_in_words(points))],
        }
