"""The kinds of experiment, imported only when used."""

import importlib
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from experiments.experiment import Experiment
from sim.support.errors import InputError, pick

KINDS = ("run", "compare", "sweep", "ladder", "tune", "exploit", "report", "impact", "sensitivity", "balance")
_PLURALS = {"variants": "variant", "strategies": "strategy", "characters": "character"}


def experiment_class(kind: str) -> type[Experiment]:
    kind = pick(kind, KINDS, "kind of experiment")
    return getattr(importlib.import_module(f"experiments.studies.{kind}"), kind.capitalize())


def named_options(kind: str, options: Mapping[str, Any]) -> dict[str, Any]:
    known = [option.name for option in fields(experiment_class(kind))]
    named = {
        pick(_PLURALS.get(name.lower(), name), known, f"option of {kind}"): value for name, value in options.items()
    }
    if len(named) < len(options):
        raise InputError(f"An option is given twice among {', '.join(options)}.")
    return {name: value for name, value in named.items() if value is not None or name == "game"}


def make_experiment(kind: str, options: Mapping[str, Any]) -> Experiment:
    """Checked, and ready to execute."""
    experiment = experiment_class(kind)(**named_options(kind, options))
    experiment.check()
    return experiment
