"""What each seat knows of each card, and how to deal again all that it does not.

Every card in play is a *token*, and for each seat a token has two labels.

- Its *pool* is 0 if the seat knows the card. Otherwise the seat knows which cards the pool holds, but not which token
  is which: the cards of a shuffled deck, wherever they have gone since, or of a hand that the seat has passed on.
- Its *group* is 0 unless tokens of different pools were mixed out of the seat's sight. The seat then knows how many
  tokens of each pool the group holds, and which known cards, but not which token is which.

Which token lies where is public. Shuffles and secret choices move the cards and labels between tokens.

One word holds a label for every seat, `LANE` bits each, so that the usual cases take one test for all seats. A set of
seats, `eyes`, has the lowest bit of their lanes set, and a seat's `lane` is the position of that bit.
"""

from typing import Annotated, Any

from sim.language.kernels import bit_count, bits, has, kernel, lowest_bit
from sim.language.records import Array, Int16, Int64, Record
from sim.language.streams import Stream, shuffle, sort
from sim.support.errors import PlayError

MAX_SEATS = 10
MAX_TOKENS = 2000
LANE = 6
ROW_BITS = 10
"""A face is a card's table and, in these low bits, its row."""
_FACE_BITS = 15
_LABEL = (1 << LANE) - 1
_LABELS = (1 << _LABEL) - 2  # 1 to 62, as a mask
_EVERY_LANE = sum(1 << LANE * seat for seat in range(MAX_SEATS))
_BELOW_TOP_BITS = _EVERY_LANE * (_LABEL >> 1)


class Ledger(Record):
    """A game's own ledger has a place in each of the last three arrays for every token."""

    size: Int16
    everyone: Int64
    spare: Annotated[Array, "i8", (MAX_SEATS,)]  # by seat, a mask of labels that are known to be unused
    faces: Annotated[Array, "i2", (1,)]
    pools: Annotated[Array, "i8", (1,)]
    groups: Annotated[Array, "i8", (1,)]


class _Gathered(Record):
    tokens: Annotated[Array, "i2", (MAX_TOKENS,)]


class _Keys(Record):
    keys: Annotated[Array, "i4", (MAX_TOKENS,)]


@kernel
def eyes_of(seat: int) -> int:
    return 1 << LANE * seat


@kernel
def label(word: int, lane: int) -> int:
    return word >> lane & _LABEL


@kernel
def _relabel(words: Array, token: int, lane: int, new: int) -> None:
    words[token] = words[token] & ~(_LABEL << lane) | new << lane


@kernel
def _labelled(word: int) -> int:
    """The eyes whose label is not 0: adding all ones to a lane's lower bits carries into its top bit."""
    return ((word & _BELOW_TOP_BITS) + _BELOW_TOP_BITS | word) >> LANE - 1 & _EVERY_LANE


@kernel
def exchange(ledger: Any, first: int, second: int) -> None:
    ledger.faces[first], ledger.faces[second] = ledger.faces[second], ledger.faces[first]
    ledger.pools[first], ledger.pools[second] = ledger.pools[second], ledger.pools[first]
    ledger.groups[first], ledger.groups[second] = ledger.groups[second], ledger.groups[first]


@kernel
def _labels_among(words: Array, tokens: Array, lane: int) -> int:
    found = 0
    for token in tokens:
        found |= 1 << label(words[token], lane)
    return found & _LABELS


@kernel
def _labels_in_use(words: Array, size: int, lane: int) -> int:
    found = 0
    for token in range(size):
        found |= 1 << label(words[token], lane)
    return found & _LABELS


@kernel
def _new_label(ledger: Any, words: Array, like: int, lane: int) -> int:
    """With all 62 in use, a label of another card from the table of the token `like`: the seat forgets a little."""
    seat = lane // LANE
    if ledger.spare[seat] == 0:
        used = _labels_in_use(ledger.pools, ledger.size, lane) | _labels_in_use(ledger.groups, ledger.size, lane)
        ledger.spare[seat] = _LABELS & ~used
    for new in bits(ledger.spare[seat]):
        ledger.spare[seat] ^= 1 << new
        return new
    for token in range(ledger.size):
        if label(words[token], lane) and ledger.faces[token] >> ROW_BITS == ledger.faces[like] >> ROW_BITS:
            return label(words[token], lane)
    raise PlayError("a seat would have to remember more than 62 separate sets of hidden cards")


@kernel
def _merge(words: Array, size: int, labels: int, lane: int) -> None:
    """Give the lowest of these labels to all tokens that have any of them."""
    if bit_count(labels) > 1:
        for token in range(size):
            if has(labels, label(words[token], lane)):
                _relabel(words, token, lane, lowest_bit(labels))


@kernel
def _deduce(ledger: Any, tokens: Array, lane: int) -> None:
    """The cards of a pool that lies wholly among these tokens are known to be among them."""
    for pool in bits(_labels_among(ledger.pools, tokens, lane)):
        left = 0
        for token in tokens:
            left += label(ledger.pools[token], lane) == pool
        for token in range(ledger.size):
            left -= label(ledger.pools[token], lane) == pool
            if left < 0:
                break
        else:
            for token in tokens:
                if label(ledger.pools[token], lane) == pool:
                    _relabel(ledger.pools, token, lane, 0)


@kernel
def telling_apart(ledger: Any, tokens: Array, count: int) -> int:
    """The eyes for which these tokens do not all have the same labels."""
    differences = 0
    for place in range(1, count):
        differences |= ledger.pools[tokens[place]] ^ ledger.pools[tokens[0]]
        differences |= ledger.groups[tokens[place]] ^ ledger.groups[tokens[0]]
    return _labelled(differences)


@kernel
def mix(ledger: Any, tokens: Array, count: int, eyes: int) -> None:
    """These seats lose track of which of the tokens is which."""
    if count < 2 or eyes == 0:
        return
    uneven = telling_apart(ledger, tokens, count) & eyes
    all_known = eyes & ~uneven & ~_labelled(ledger.pools[tokens[0]] | ledger.groups[tokens[0]])
    for lane in bits(uneven):
        all_known |= _mix_unlike(ledger, tokens[:count], lane) << lane
    if all_known:
        pools = 0
        for lane in bits(all_known):
            pools |= _new_label(ledger, ledger.pools, tokens[0], lane) << lane
        for place in range(count):
            ledger.pools[tokens[place]] |= pools


@kernel
def _mix_unlike(ledger: Any, tokens: Array, lane: int) -> bool:
    """Put the tokens in one group, or return True if the seat can work out all their cards."""
    groups = _labels_among(ledger.groups, tokens, lane)
    if groups == 0:
        _deduce(ledger, tokens, lane)
        if _labels_among(ledger.pools, tokens, lane) == 0:
            return True
        groups = 1 << _new_label(ledger, ledger.groups, tokens[0], lane)
    _merge(ledger.groups, ledger.size, groups, lane)
    for token in tokens:
        _relabel(ledger.groups, token, lane, lowest_bit(groups))
    return False


@kernel
def _take_for_known(ledger: Any, tokens: Array, shown: int, lane: int) -> bool:
    """If the seat knows of such a card among the tokens, let the shown one be that one."""
    for token in tokens:
        if ledger.faces[token] == ledger.faces[shown] and label(ledger.pools[token], lane) == 0:
            _relabel(ledger.pools, token, lane, label(ledger.pools[shown], lane))
            _relabel(ledger.pools, shown, lane, 0)
            return True
    return False


@kernel
def _account_for(ledger: Any, tokens: Array, shown: int, lane: int) -> None:
    """The seat sees a card that could be any of the tokens. What it learns must not depend on which it really is."""
    if _take_for_known(ledger, tokens, shown, lane):
        return
    if bit_count(_labels_among(ledger.pools, tokens, lane)) < 2:
        return
    _deduce(ledger, tokens, lane)
    pools = _labels_among(ledger.pools, tokens, lane)
    if _take_for_known(ledger, tokens, shown, lane) or bit_count(pools) < 2:
        return
    sources = 0
    for token in range(ledger.size):
        sources |= (ledger.faces[token] == ledger.faces[shown]) << label(ledger.pools[token], lane)
    _merge(ledger.pools, ledger.size, pools & sources, lane)


@kernel
def _gather(words: Array, size: int, wanted: int, lane: int, tokens: Array) -> int:
    count = 0
    for token in range(size):
        if label(words[token], lane) == wanted:
            tokens[count] = token
            count += 1
    return count


@kernel
def _see_in_groups(ledger: Any, token: int, eyes: int) -> None:
    members = _Gathered().tokens
    for lane in bits(eyes):
        count = _gather(ledger.groups, ledger.size, label(ledger.groups[token], lane), lane, members)
        _account_for(ledger, members[:count], token, lane)
        _relabel(ledger.groups, token, lane, 0)


@kernel
def see(ledger: Any, token: int, eyes: int) -> None:
    """These seats see the card of a token whose place they know."""
    if ledger.groups[token] & eyes * _LABEL:
        _see_in_groups(ledger, token, _labelled(ledger.groups[token]) & eyes)
    ledger.pools[token] &= ~(eyes * _LABEL)


@kernel
def see_one_of(ledger: Any, tokens: Array, count: int, shown: int, eyes: int) -> None:
    """These seats see a card, but not which of the tokens it was."""
    for lane in bits(telling_apart(ledger, tokens, count) & eyes):
        if _labels_among(ledger.groups, tokens[:count], lane):
            _mix_unlike(ledger, tokens[:count], lane)
        else:
            _account_for(ledger, tokens[:count], shown, lane)
    see(ledger, shown, eyes)


@kernel
def see_all(ledger: Any, tokens: Array, count: int, eyes: int) -> None:
    """These seats see all the cards, in no order."""
    uneven = telling_apart(ledger, tokens, count) & eyes if eyes else 0
    for last in range(count - 1, -1, -1):
        if uneven:
            see_one_of(ledger, tokens, last + 1, tokens[last], uneven)
        see(ledger, tokens[last], eyes)


@kernel
def _looks(ledger: Any, token: int, lane: int) -> int:
    """All that the seat can tell of a token, as a number to sort by."""
    group, pool = label(ledger.groups[token], lane), label(ledger.pools[token], lane)
    return group << LANE + _FACE_BITS if group else pool << _FACE_BITS if pool else ledger.faces[token]


@kernel
def arrange(ledger: Any, tokens: Array, count: int, lane: int) -> None:
    """Sort an unordered pile by its looks, since its true order records choices that the seat did not see."""
    for end in range(1, count):
        place = end
        while place and _looks(ledger, tokens[place - 1], lane) > _looks(ledger, tokens[place], lane):
            exchange(ledger, tokens[place - 1], tokens[place])
            place -= 1


@kernel
def _deal_within(ledger: Any, words: Array, lane: int, stream: Stream) -> None:
    tokens, keys = _Gathered().tokens, _Keys().keys
    for wanted in bits(_labels_in_use(words, ledger.size, lane)):
        count = _gather(words, ledger.size, wanted, lane, tokens)
        for place in range(count):
            keys[place] = label(ledger.pools[tokens[place]], lane) << _FACE_BITS | ledger.faces[tokens[place]]
        sort(keys, count)
        shuffle(stream, keys, count)
        for place in range(count):
            ledger.faces[tokens[place]] = keys[place] & (1 << _FACE_BITS) - 1
            _relabel(ledger.pools, tokens[place], lane, keys[place] >> _FACE_BITS)


@kernel
def deal_again(ledger: Any, seat: int, stream: Stream) -> None:
    """Deal one of the worlds that the seat cannot tell from this one."""
    _deal_within(ledger, ledger.groups, LANE * seat, stream)
    _deal_within(ledger, ledger.pools, LANE * seat, stream)
    for other in range(MAX_SEATS):
        if other != seat:
            ledger.spare[other] = 0


@kernel
def forget_for_others(ledger: Any, token: int, seat: int, watching: int) -> None:
    """What the others remember would give the true world away, so in a dealt one they know only what is in sight."""
    own = eyes_of(seat) * _LABEL
    blind = ledger.everyone & ~watching & ~own
    ledger.pools[token] = ledger.pools[token] & own | blind * (1 + (ledger.faces[token] >> ROW_BITS))
    ledger.groups[token] &= own
