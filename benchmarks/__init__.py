"""Speed, strength and memory, as ratios measured in one run: `python -m benchmarks`."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
