def choose(state, rules, moves, params, stream):
    return moves[0]
