"""Rewrites the stored playthroughs: `python -m tests.playthroughs`. Read the difference before you commit it."""

from tests.playthroughs.modes import FOLDER, MODES

for old in FOLDER.glob("*.txt"):
    old.unlink()
for mode in MODES:
    mode.file.write_text(mode.told(), "utf-8", newline="\n")
