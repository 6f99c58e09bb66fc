"""A game in words."""

from collections.abc import Iterable, Iterator

from sim.games.skymines.moves import Move, kind_of, subject_of
from sim.games.skymines.play.piles import cheapest_space, price_at
from sim.games.skymines.ruleset.tables import KIND_NAMES
from sim.games.skymines.state import COMPANY_NAMES, NOTHING, SLOTS, Gain, Phase
from sim.interface.game import Step

_GAINS = {
    **{company: f"{{}} {name} step{{s}}" for company, name in enumerate(COMPANY_NAMES)},
    Gain.STEPS: "{} free step{s}",
    Gain.COINS: "{} coin{s}",
    Gain.HELIUM: "{} helium",
    Gain.RESEARCH: "{} research point{s}",
    Gain.FIRST_PLAYER: "the first turn of the next round",
}


def narrate(step: Step) -> Iterator[str]:
    if step.move is None:
        yield from _set_up(step)
    elif line := _move(step, Move(kind_of(step.move)), subject_of(step.move)):
        starts_turn = step.before.phase in (Phase.ACTION, Phase.SETTING_ASIDE)
        yield f"{step.names[step.before.active]} {line}." if starts_turn else f"  {line[0].upper()}{line[1:]}."
    yield from _events(step)
    if step.after.over:
        yield f"Final share values: {_values(step)}."
        yield from _scores(step)


def _cards(step: Step, cards: Iterable[int]) -> str:
    names = step.ruleset.names("cards")
    return ", ".join(names[card] for card in cards if card >= 0) or "nothing"


def _plan(step: Step, plan: int) -> str:
    if plan < 0:
        return "a face-down plan"
    row = [*step.ruleset.tables["plans"], *step.ruleset.tables["tokens"]][plan]
    return f"{row['name']} ({row['needs'] or 'no needs'})"


def _values(step: Step) -> str:
    return ", ".join(f"{name} {held.value}" for name, held in zip(COMPANY_NAMES, step.after.companies, strict=True))


def _set_up(step: Step) -> Iterator[str]:
    tracks, tokens = step.ruleset.names("tracks"), step.ruleset.names("tokens")
    pairs = zip(COMPANY_NAMES, step.after.companies, strict=True)
    yield f"Tracks: {', '.join(f'{name} {tracks[holder.track]}' for name, holder in pairs)}."
    for name, player in zip(step.names, step.after.seats, strict=False):
        yield f"{name} has the token {tokens[player.token]}."


def _scores(step: Step) -> Iterator[str]:
    state, rules = step.after, step.rules
    for name, player in zip(step.names, state.seats, strict=False):
        parts = [f"cash {player.coins}"]
        for company, shares, held in zip(COMPANY_NAMES, player.shares, state.companies, strict=True):
            parts.append(f"{company} {shares * held.value} ({shares} x {held.value})")
        parts.append(f"tank {rules.tank_coins[player.helium]} (helium {player.helium})")
        parts.append(f"research {rules.research_coins[player.uploaded]} (screen {player.uploaded})")
        yield f"{name}'s coins: {', '.join(parts)}."


def _move(step: Step, kind: Move, subject: int) -> str:
    """Planned cards are told at the reveal; steps, outposts and rows by their events."""
    before, turn = step.before, step.before.turn
    player, after = before.seats[before.active], step.after.seats[before.active]
    match kind:
        case Move.SET_ASIDE:
            return f"starts a collection row with {_cards(step, [subject])}"
        case Move.RESOURCES:
            units = f"{step.after.turn.units} {KIND_NAMES[step.after.turn.resource]}"
            return f"{'uses' if before.phase == Phase.ACTION else 'adds'} {_cards(step, [subject])}: {units}"
        case Move.EXPAND:
            return f"expands {COMPANY_NAMES[subject]} with {step.after.turn.units} energy"
        case Move.RESEARCH | Move.FIELD:
            return f"uses {_cards(step, [subject])}"
        case Move.MARKER:
            row = step.ruleset.tables["spaces"][subject]
            return f"puts a marker on {row['name']}" + (f" for {row['cost']}" if row["cost"] else "")
        case Move.DROP_OUT if before.round == step.rules.rounds:
            return "drops out"
        case Move.DROP_OUT:
            return f"drops out and takes back {_cards(step, player.rows[subject, : player.row_size[subject]])}"
        case Move.BUY:
            price = price_at(before, step.rules, player, cheapest_space(before, step.rules, subject))
            return f"buys {_cards(step, [subject])} for {price}" + (" in coins" if before.phase == Phase.BUYING else "")
        case Move.SELL:
            return f"sells {_cards(step, [subject])} for {step.rules.cards[subject].cost + turn.sale_premium}"
        case Move.ENTER:
            owner = before.owner[subject]
            ousting = f", ousting {COMPANY_NAMES[owner]}" if owner >= 0 else ""
            return f"enters {step.ruleset.names('sectors')[subject]}{ousting}"
        case Move.FLIP:
            return f"pays {step.rules.flip_cost} to turn {_plan(step, player.screens[subject])} face down"
        case Move.UPLOAD:
            return f"uploads {subject}, to screen {after.uploaded}" if subject else "uploads nothing"
        case Move.TAKE_PLAN:
            return f"takes the plan {_plan(step, subject)}"
        case Move.CASH_IN:
            return f"cashes in research points for {turn.points * step.rules.point_coins}"
        case Move.PLACE_PLAN:
            covered = f", covering {_plan(step, player.screens[subject])}" if player.screens[subject] != NOTHING else ""
            return f"puts {_plan(step, turn.plans[turn.plans_placed])} on screen {subject}{covered}"
        case Move.STOP if before.phase == Phase.TOLL:
            return f"stops before the toll of {COMPANY_NAMES[turn.company]}"
        case Move.STOP if before.phase in (Phase.SPENDING, Phase.ENTERING) and turn.units:
            return f"lets {turn.units} lapse"
    return ""


def _events(step: Step) -> Iterator[str]:
    after = step.after
    for event in step.events:
        match event:
            case ("gain", player, what, amount) if amount and what in _GAINS:
                yield f"  {step.names[player]} gains {_GAINS[what].format(amount, s='s' if amount > 1 else '')}."
            case ("step", _, company, position, toll):
                yield f"  {COMPANY_NAMES[company]} track: space {position}" + (
                    f", for a toll of {toll}." if toll else "."
                )
            case ("threshold", _, company, level):
                coins = step.rules.tracks[after.companies[company].track].threshold_coins[level]
                yield f"  Crosses threshold {level + 1}, which pays {coins} to everyone past it."
            case ("outpost taken", company, column, value):
                yield f"  The outpost comes from column {column + 1}; {COMPANY_NAMES[company]} is worth {value}."
            case ("outpost returned", company, column, value):
                yield f"  The ousted one goes to column {column + 1}; {COMPANY_NAMES[company]} is worth {value}."
            case ("outpost lost", company):
                yield f"  The ousted outpost of {COMPANY_NAMES[company]} leaves the game."
            case ("plan discarded", plan):
                yield f"  No screen can take {_plan(step, plan)}."
            case ("collected", seat) if step.before.round < step.rules.rounds:
                player = after.seats[seat]
                rows = [
                    _cards(step, player.rows[row, : player.row_size[row]])
                    for row in range(SLOTS)
                    if player.row_size[row]
                ]
                yield f"  Rows: {' | '.join(rows) or 'empty'}."
            case ("round",):
                yield f"Round {after.round}. Share values: {_values(step)}."
                yield f"On display, from the right: {_cards(step, after.display[: step.rules.display_size])}."
            case ("reveal",):
                for name, player in zip(step.names, after.seats, strict=False):
                    yield f"{name} (cash {player.coins}) reveals {_cards(step, player.played)}."
