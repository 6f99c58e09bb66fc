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

from sim.language.kernels import bit_count, bits, has, kernel, lowest_bit, returns_record
from sim.language.records import Array, Int16, Int64, Record
from sim.language.streams import Stream, shuffle, sort
from sim.language.writing import shaped
from sim.support.errors import PlayError

MAX_SEATS = 10
MAX_TOKENS = 30_000  # A token's number has 16 bits.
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
    is_idle: bool  # nobody will ask for a redeal, so the faces and labels are not kept
    has_groups: bool  # most games never need one
    spare: Annotated[Array, "i8", (MAX_SEATS,)]  # by seat, a mask of labels that are known to be unused
    faces: Annotated[Array, "i2", (1,)]
    pools: Annotated[Array, "i8", (1,)]
    groups: Annotated[Array, "i8", (1,)]

    @returns_record("_scratch_record")
    def scratch(self, scratch: Any) -> None:
        """Gives the arrays `tokens` and `keys` to work in, each with a place for every token."""


def ledger_of(tokens: int) -> Any:
    """Returns the ledger's record for a game with room for so many cards."""
    short, medium, words = (Annotated[Array, code, (tokens,)] for code in ("i2", "i4", "i8"))
    ledger = shaped(Ledger, "Ledger", faces=short, pools=words, groups=words)
    ledger._scratch_record = shaped(Record, "Scratch", tokens=short, keys=medium)
    return ledger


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
    if ledger.is_idle:
        return
    ledger.faces[first], ledger.faces[second] = ledger.faces[second], ledger.faces[first]
    ledger.pools[first], ledger.pools[second] = ledger.pools[second], ledger.pools[first]
    ledger.groups[first], ledger.groups[second] = ledger.groups[second], ledger.groups[first]


@kernel
def move_along(ledger: Any, tokens: Array, start: int, end: int) -> None:
    """The card of the token at the place `start` goes to that at `end`, and those in between close the gap."""
    if ledger.is_idle:
        return
    token, step = tokens[start], 1 if end > start else -1
    face, pools, groups = ledger.faces[token], ledger.pools[token], ledger.groups[token]
    while start != end:
        start += step
        following = tokens[start]
        ledger.faces[token], ledger.pools[token] = ledger.faces[following], ledger.pools[following]
        ledger.groups[token] = ledger.groups[following]
        token = following
    ledger.faces[token], ledger.pools[token], ledger.groups[token] = face, pools, groups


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
def _deduce(ledger: Any, tokens: Array, eyes: int) -> None:
    """The cards of a pool that lies wholly among these tokens are known to be among them."""
    # For a while these tokens' words are inverted, so that their sign tells them from all the others.
    for token in tokens:
        ledger.pools[token] = ~ledger.pools[token]
    last = 0
    for token in tokens:
        pools = ~ledger.pools[token]
        enclosed = _labelled(pools) & eyes if pools != last else 0
        last = pools
        if enclosed:
            for word in ledger.pools[: ledger.size]:
                enclosed &= _labelled(word ^ pools) | word >> 63
            for other in tokens:
                ledger.pools[other] |= (enclosed & ~_labelled(~ledger.pools[other] ^ pools)) * _LABEL
    for token in tokens:
        ledger.pools[token] = ~ledger.pools[token]


@kernel
def _survey(words: Array, tokens: Array) -> tuple[int, int]:
    """The eyes for which any of the tokens has a label, and those for which their labels are not all the same."""
    some, every = 0, -1
    for token in tokens:
        some |= words[token]
        every &= words[token]
    return _labelled(some), _labelled(some & ~every)


@kernel
def _grouped(ledger: Any, tokens: Array) -> int:
    return _survey(ledger.groups, tokens)[0] if ledger.has_groups else 0


@kernel
def count_out(ledger: Any, tokens: Array) -> None:
    """Every seat works out what it can about a pile in no order."""
    if not ledger.is_idle:
        _deduce(ledger, tokens, ledger.everyone & ~_grouped(ledger, tokens))


@kernel
def _with_several_pools(ledger: Any, tokens: Array) -> int:
    some = several = 0
    for token in tokens:
        word = ledger.pools[token]
        several |= _labelled(word) & _labelled(some) & _labelled(word ^ some)
        some |= word
    return several


@kernel
def mix(ledger: Any, tokens: Array, eyes: int) -> bool:
    """These seats lose track of which of the tokens is which. Returns whether all are now alike to every seat."""
    if ledger.is_idle or len(tokens) < 2:
        return True
    grouped = _grouped(ledger, tokens)
    pooled, uneven = _survey(ledger.pools, tokens)
    if uneven & eyes & ~grouped:
        _deduce(ledger, tokens, uneven & eyes & ~grouped)
        pooled, uneven = _survey(ledger.pools, tokens)
    for lane in bits((uneven | grouped) & eyes):
        _join(ledger, tokens, lane)
    pools = 0
    for lane in bits(eyes & ~pooled & ~grouped):
        pools |= _new_label(ledger, ledger.pools, tokens[0], lane) << lane
    if pools:
        for token in tokens:
            ledger.pools[token] |= pools
    return uneven | grouped == 0


@kernel
def _join(ledger: Any, tokens: Array, lane: int) -> None:
    groups = _labels_among(ledger.groups, tokens, lane) or 1 << _new_label(ledger, ledger.groups, tokens[0], lane)
    _merge(ledger.groups, ledger.size, groups, lane)
    for token in tokens:
        _relabel(ledger.groups, token, lane, lowest_bit(groups))
    ledger.has_groups = True


@kernel
def _take_for_known(ledger: Any, tokens: Array, shown: int, eyes: int) -> int:
    """For a seat that knows of such a card among the tokens, the shown one is that one. Returns the other eyes."""
    face, pools = ledger.faces[shown], ledger.pools[shown]
    eyes &= _labelled(pools)
    for token in tokens:
        knowing = (eyes & ~_labelled(ledger.pools[token])) * (ledger.faces[token] == face)
        ledger.pools[token] |= pools & knowing * _LABEL
        pools &= ~(knowing * _LABEL)
        eyes ^= knowing
    ledger.pools[shown] = pools
    return eyes


@kernel
def _account_for(ledger: Any, tokens: Array, shown: int, eyes: int) -> None:
    """The seats see a card that could be any of the tokens. What they learn must not depend on which it really is."""
    eyes = _take_for_known(ledger, tokens, shown, eyes) & _with_several_pools(ledger, tokens)
    if eyes:
        _deduce(ledger, tokens, eyes)
        for lane in bits(_take_for_known(ledger, tokens, shown, eyes) & _with_several_pools(ledger, tokens)):
            sources = 0
            for token in range(ledger.size):
                sources |= (ledger.faces[token] == ledger.faces[shown]) << label(ledger.pools[token], lane)
            _merge(ledger.pools, ledger.size, _labels_among(ledger.pools, tokens, lane) & sources, lane)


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
    members = ledger.scratch().tokens
    for lane in bits(eyes):
        count = _gather(ledger.groups, ledger.size, label(ledger.groups[token], lane), lane, members)
        _account_for(ledger, members[:count], token, 1 << lane)
        _relabel(ledger.groups, token, lane, 0)


@kernel
def see(ledger: Any, token: int, eyes: int) -> None:
    """These seats see the card of a token whose place they know."""
    if ledger.has_groups and ledger.groups[token] & eyes * _LABEL:
        _see_in_groups(ledger, token, _labelled(ledger.groups[token]) & eyes)
    ledger.pools[token] &= ~(eyes * _LABEL)


@kernel
def see_each(ledger: Any, tokens: Array, eyes: int) -> None:
    if ledger.has_groups:
        for token in tokens:
            see(ledger, token, eyes)
    elif not ledger.is_idle:
        for token in tokens:
            ledger.pools[token] &= ~(eyes * _LABEL)


@kernel
def see_one_of(ledger: Any, tokens: Array, shown: int, eyes: int) -> None:
    """These seats see a card, but not which of the tokens it was."""
    if ledger.is_idle:
        return
    grouped = _grouped(ledger, tokens) & eyes
    for lane in bits(grouped):
        _join(ledger, tokens, lane)
    uneven = _survey(ledger.pools, tokens)[1] & eyes & ~grouped
    if uneven:
        _account_for(ledger, tokens, shown, uneven)
    see(ledger, shown, eyes)


@kernel
def see_all(ledger: Any, tokens: Array, eyes: int) -> None:
    """These seats see all the cards, in no order."""
    if ledger.is_idle:
        return
    if ledger.has_groups or _with_several_pools(ledger, tokens) & eyes:
        for last in range(len(tokens) - 1, -1, -1):
            see_one_of(ledger, tokens[: last + 1], tokens[last], eyes)
    for token in tokens:
        ledger.pools[token] &= ~(eyes * _LABEL)


@kernel
def _looks(ledger: Any, token: int, lane: int) -> int:
    """All that the seat can tell of a token, as a number to sort by."""
    group, pool = label(ledger.groups[token], lane), label(ledger.pools[token], lane)
    return group << LANE + _FACE_BITS if group else pool << _FACE_BITS if pool else ledger.faces[token]


@kernel
def arrange(ledger: Any, tokens: Array, lane: int) -> None:
    """Sort an unordered pile by its looks, since its true order records choices that the seat did not see."""
    for end in range(1, len(tokens)):
        place = end
        while place and _looks(ledger, tokens[place - 1], lane) > _looks(ledger, tokens[place], lane):
            exchange(ledger, tokens[place - 1], tokens[place])
            place -= 1


@kernel
def _deal_within(ledger: Any, words: Array, lane: int, stream: Stream) -> None:
    scratch = ledger.scratch()
    tokens, keys = scratch.tokens, scratch.keys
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
    if ledger.is_idle:
        raise PlayError("a redeal was asked for in a game that kept no record for one")
    _deal_within(ledger, ledger.groups, LANE * seat, stream)
    _deal_within(ledger, ledger.pools, LANE * seat, stream)
    ledger.has_groups = _labels_in_use(ledger.groups, ledger.size, LANE * seat) != 0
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
