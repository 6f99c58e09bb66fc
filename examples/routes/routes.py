"""Collect cards, and pay them to claim the links of a map. Join the places of your secret goals."""

from typing import Annotated

import bitbalance as bb

LONGEST_LINK = 6


class Place(bb.Row):
    x: int = bb.column("How far east it is drawn", fixed=True)
    y: int = bb.column("How far north it is drawn", fixed=True)


class Link(bb.Row):
    start: int = bb.column("One end", table="places")
    end: int = bb.column("The other end", table="places")
    length: int = bb.column("The cards and the rails that it takes", low=1, high=LONGEST_LINK)
    card: int = bb.column("The card that pays for it. Gold stands in for any.", table="cards")


class Card(bb.Row):
    copies: int = bb.column("Copies in the deck", high=30)


class Goal(bb.Row):
    start: int = bb.column("One of the places to join", table="places")
    end: int = bb.column("The other", table="places")
    points: int = bb.column("Points won if they are joined, and lost if not", low=1, high=30)


class Rules(bb.GameRules):
    rails: int = bb.rule(15, "Rails that each player has", low=3, high=25)
    last_rails: int = bb.rule(2, "Once a player has no more rails than this, everyone has one last turn", high=10)
    rounds: int = bb.rule(30, "The game ends after this round at the latest", low=1, high=100)
    starting_cards: int = bb.rule(3, "Cards dealt to each player", high=8)
    cards_taken: int = bb.rule(2, "Cards taken in one turn", low=1, high=4)
    on_offer: int = bb.rule(3, "Cards that lie face up", high=6)
    goals_drawn: int = bb.rule(2, "Goals drawn at a time, of which at least one is kept", low=1, high=4)
    trail_bonus: int = bb.rule(5, "Points for the longest trail, in full for all who tie", high=30)
    link_points: Annotated[bb.Array, "i2", (LONGEST_LINK,)] = bb.rule((1, 2, 4, 6, 9, 12), "Points by a link's length")
    places: bb.Rows[Place]
    links: bb.Rows[Link]
    cards: bb.Rows[Card]
    goals: bb.Rows[Goal]


class Player(bb.Seat):
    hand: bb.Hand[Card]
    goals: bb.Hand[Goal]
    new_goals: bb.Hand[Goal]
    rails: int
    points: int


class State(bb.KitState):
    seats: bb.Seats[Player]
    board: bb.Board = bb.map_of("places", "links")
    deck: bb.Deck[Card]
    offer: bb.Pile[Card]
    discards: bb.Pile[Card]
    goal_deck: bb.Deck[Goal]
    is_ending: bool


# The course of the game.
@bb.kernel
def setup(state: State, rules: Rules) -> None:
    state.fill(state.deck, rules.cards)
    state.fill(state.goal_deck, rules.goals)
    for player in state.seats:
        player.rails = rules.rails
        state.draw(state.deck, player.hand, rules.starting_cards)
    refill_offer(state, rules)


@bb.flow
def play(state: State, rules: Rules) -> None:
    for player in state.take_turns():
        choose_goals(state, rules, player)
    for _ in range(rules.rounds):
        for player in state.take_turns():
            take_turn(state, rules, player)
            if state.is_ending:
                player.passed = True
            elif player.rails <= rules.last_rails:
                state.is_ending = True
        if state.players_in() == 0:
            return


@bb.flow
def take_turn(state: State, rules: Rules, player: Player) -> None:
    player.do_one_of(
        claim.of(rules.links, where=lambda link: can_claim(state, rules, player, link)),
        collect.of(where=lambda: len(state.offer) > 0 or can_draw(state)),
        draw_goals.of(where=lambda: len(state.goal_deck) > 0),
        prompt="Claim a link, collect cards or draw goals.",
    )


# The three things that a turn can be used for.
@bb.kernel
def can_claim(state: State, rules: Rules, player: Player, link: int) -> bool:
    row, gold = rules.links[link], rules.cards["Gold"].index
    cards = player.hand.count(gold)
    if row.card != gold:
        cards += player.hand.count(row.card)
    return state.board.links.is_free(link) and row.length <= min(cards, player.rails)


@bb.move("Claim {link} for {link.length} {link.card}")
def claim(state: State, rules: Rules, link: Link) -> None:
    """Gold is paid only for the cards that are lacking."""
    player, row = state.me, rules.links[link]
    for _ in range(row.length):
        card = row.card if row.card in player.hand else rules.cards["Gold"].index
        state.put(card, player.hand, state.discards)
    state.board.links.claim(link, player.seat)
    player.rails -= row.length
    player.points += rules.link_points[row.length - 1]
    refill_offer(state, rules)


@bb.move("Collect cards")
def collect(state: State, rules: Rules) -> None:
    for _ in range(rules.cards_taken):
        state.me.do_one_of(take.of(state.offer), draw.of(where=lambda: can_draw(state)), prompt="Take which card?")


@bb.move("Take {card}")
def take(state: State, rules: Rules, card: Card) -> None:
    state.put(card, state.offer, state.me.hand)
    refill_offer(state, rules)


@bb.move("Draw from the deck")
def draw(state: State, rules: Rules) -> None:
    state.draw(state.deck, state.me.hand, reshuffle=state.discards)


@bb.kernel
def can_draw(state: State) -> bool:
    return len(state.deck) + len(state.discards) > 0


@bb.kernel
def refill_offer(state: State, rules: Rules) -> None:
    state.draw(state.deck, state.offer, rules.on_offer - len(state.offer), reshuffle=state.discards)


@bb.move("Draw goals")
def draw_goals(state: State, rules: Rules) -> None:
    choose_goals(state, rules, state.me)


@bb.flow
def choose_goals(state: State, rules: Rules, player: Player) -> None:
    """The player keeps at least one of the goals drawn. The rest go under the deck."""
    state.draw(state.goal_deck, player.new_goals, rules.goals_drawn)
    goal = player.choose("Keep {goal}", player.new_goals)
    while goal != bb.NO_CARD:
        state.put(goal, player.new_goals, player.goals)
        goal = player.may_choose("Keep {goal}", player.new_goals, or_else="Keep no more")
    for unwanted in player.new_goals:
        state.put(unwanted, player.new_goals, state.goal_deck, bottom=True)


# The final score.
@bb.kernel
def is_met(state: State, rules: Rules, player: Player, goal: int) -> bool:
    return state.board.joined(rules.goals[goal].start, rules.goals[goal].end, links=player.seat)


@bb.kernel
def has_longest_trail(state: State, player: Player) -> bool:
    trail = state.board.longest_path(player.seat)
    for rival in state.rivals_of(player):
        if state.board.longest_path(rival.seat) > trail:
            return False
    return trail > 0


@bb.kernel
def score(state: State, rules: Rules, player: Player) -> int:
    total = player.points
    for goal in player.goals:
        if is_met(state, rules, player, goal):
            total += rules.goals[goal].points
        else:
            total -= rules.goals[goal].points
    if has_longest_trail(state, player):
        total += rules.trail_bonus
    return total


GAME = bb.kit_game("Routes", State, Rules, setup, flow=play, score=score, players=range(2, 5), default_players=3)


# A script. It builds the shortest ways for its goals, and then spends its rails on long links.
keeping = GAME.moves["keep"]


class Plan(bb.Params):
    spare_rails: float = bb.param(4, 0, 10, "Rails that it leaves for detours when it takes on a goal", whole=True)
    ambition: float = bb.param(8, 0, 25, "Rails with which it draws new goals, once its own are settled", whole=True)
    shortest: float = bb.param(3, 1, 6, "The shortest link that it claims for its points alone", whole=True)


@bb.kernel
def rails_for(state: State, rules: Rules, goal: int) -> int:
    """Returns the rails that a goal still takes, or UNREACHABLE if rivals have cut it off."""
    rails = 0
    for link in state.board.missing_links(rules.goals[goal].start, rules.goals[goal].end, state.me.seat):
        rails += rules.links[link].length
    return rails if rails or is_met(state, rules, state.me, goal) else bb.UNREACHABLE


@bb.kernel
def rails_planned(state: State, rules: Rules) -> int:
    """Returns the rails for all the goals that can still be met."""
    planned = 0
    for goal in state.me.goals:
        rails = rails_for(state, rules, goal)
        if rails <= state.me.rails:
            planned += rails
    return planned


@bb.kernel
def points_at_stake(state: State, rules: Rules, link: int) -> int:
    """Returns the points of the goals that can still be met, and whose shortest way lacks this link."""
    points = 0
    for goal in state.me.goals:
        row = rules.goals[goal]
        is_on_the_way = link in state.board.missing_links(row.start, row.end, state.me.seat)
        if is_on_the_way and rails_for(state, rules, goal) <= state.me.rails:
            points += row.points
    return points


@bb.kernel
def wish_to_claim(state: State, rules: Rules, link: int, plan: Plan) -> float:
    length, stake = rules.links[link].length, points_at_stake(state, rules, link)
    if stake:
        return 10 + stake + length
    is_worth_it = length >= min(plan.shortest, state.me.rails) and rails_planned(state, rules) == 0
    return 1 + length if is_worth_it or state.is_ending else -1


@bb.kernel
def wish_to_take(state: State, rules: Rules, card: int) -> float:
    """Returns most for Gold, more than 0 for a card that the goals lack, and less for one that they do not."""
    if card == rules.cards["Gold"].index:
        return 20
    lacking = -state.me.hand.count(card)
    for goal in state.me.goals:
        for link in state.board.missing_links(rules.goals[goal].start, rules.goals[goal].end, state.me.seat):
            if rules.links[link].card == card:
                lacking += rules.links[link].length
    return lacking if lacking > 0 else -1


@bb.kernel
def wish_for(state: State, rules: Rules, move: int, plan: Plan) -> float:
    """Returns more than 0 for a move that is better than collecting cards, drawing one or keeping no more goals."""
    if claim.matches(move):
        return wish_to_claim(state, rules, claim.link(move), plan)
    if take.matches(move):
        return wish_to_take(state, rules, take.card(move))
    if keeping.matches(move):
        rails = rails_planned(state, rules) + rails_for(state, rules, keeping.goal(move))
        return state.me.rails - plan.spare_rails - rails
    if draw_goals.matches(move):
        has_time = state.me.rails >= plan.ambition and not state.is_ending
        return 9 if has_time and rails_planned(state, rules) == 0 else -2
    return 0


@bb.kernel
def builder(state: State, rules: Rules, moves: bb.Array, plan: Plan, stream: bb.Stream) -> int:
    best, most = moves[0], -1e9
    for move in moves:
        wish = wish_for(state, rules, move, plan)
        if wish > most:
            best, most = move, wish
    return best


STRATEGIES = [bb.Strategy("builder", "Builds the shortest ways for its goals, and then long links", builder, Plan)]
