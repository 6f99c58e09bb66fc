"""Writes a new game from a template, or as a copy of an example."""

import re
from pathlib import Path

from bitbalance.renaming import with_game_named, with_imports_renamed, with_title
from bitbalance.shipped import DOCS, EXAMPLES, example_games
from experiments.planning.shell import shell_line
from sim.support.errors import InputError, fold, pick, quote
from sim.support.files import make_folder, names_in, write_whole
from sim.support.names import capitalised

KINDS = ("cards", "dice", "board")
_TEMPLATES = Path(__file__).with_name("templates")
_NAME = re.compile(r"\w([\w -]{0,58}\w)?")


def _guide_for(file: Path) -> str:
    """Returns the guide for a coding assistant, with this game's file and the places of the manual filled in."""
    guide = (_TEMPLATES / "AGENTS.md").read_text("utf-8")
    filled = {"GAME_FILE": shell_line([file.name]), "DOCS_FOLDER": str(DOCS), "EXAMPLES_FOLDER": str(EXAMPLES)}
    return re.sub("|".join(filled), lambda found: filled[found[0]], guide)


def write_game(folder: Path, kind: str) -> Path:
    """Writes a template's files into a new folder, and returns the game's file, which is named after the folder."""
    template = _TEMPLATES / f"{pick(kind, KINDS, 'kind')}-game"
    return _write_copy(folder, template / "game.py", _files_in(template))


def copy_example(folder: Path, example: str) -> Path:
    """Copies an example game into a new folder, and returns the game's file, which is named after the folder."""
    games = example_games()
    original = games[pick(example, games, "example")]
    if original.parent == EXAMPLES:  # Pig is a single file, with its worked examples beside it.
        return _write_copy(folder, original, [original, EXAMPLES / "examples.toml"])
    return _write_copy(folder, original, _files_in(original.parent))


def _files_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if path.is_file()]


def _new_game_file(folder: Path) -> Path:
    """Returns the path of the game's file in this folder. Raises InputError if the name is bad or is taken."""
    if folder.suffix.lower() == ".py":
        folder = folder.with_suffix("")
    if not _NAME.fullmatch(folder.name):
        raise InputError(f"A game's name is up to 60 letters, digits, spaces and hyphens; found {quote(folder.name)}.")
    if folder.exists() and (not folder.is_dir() or names_in(folder)):
        raise InputError(f"{folder} already exists. Choose a new name, so that nothing is overwritten.")
    return folder / f"{folder.name}.py"


def _write_copy(folder: Path, original: Path, files: list[Path]) -> Path:
    """Writes the files of the game `original` under the folder's name, and returns the new game's file."""
    file = _new_game_file(folder)
    words = re.sub("[_-]", " ", file.stem).strip() or "game"
    title = capitalised(words)
    name = fold(title).replace(" ", "-")
    contents: dict[str, str | bytes] = {"AGENTS.md": _guide_for(file)}
    for path in files:
        if path == original:
            contents[file.name] = with_title(path.read_text("utf-8"), title, name)
        elif path.name.casefold() == file.name.casefold():
            raise InputError(f"This example has a script called {path.name}. Choose another name for the game.")
        elif path.suffix == ".py":
            contents[path.name] = with_imports_renamed(path.read_text("utf-8"), original.stem, file.stem)
        elif path.suffix == ".toml":
            # Worked examples name the game's file, and a strategy file names the game.
            game = file.name if path.name == "examples.toml" else name
            contents[path.name] = with_game_named(path.read_text("utf-8"), game)
        else:
            contents[path.name] = path.read_bytes()
    try:
        make_folder(file.parent)
        for file_name, content in contents.items():
            write_whole(file.with_name(file_name), content)
    except OSError as error:
        raise InputError(f"Cannot write {file.parent}: {error.strerror}.") from error
    return file
