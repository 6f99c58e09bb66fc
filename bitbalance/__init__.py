from sim.game import Game, GameRow, GameRules, GameState, Knob, PlayerRow, Step, measure
from sim.kernels import announce, kernel
from sim.records import Array
from sim.rules.schema import setting
from sim.strategy import Params, Strategy, param
from sim.streams import Stream, below
