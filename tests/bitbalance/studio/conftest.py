import contextlib
import os
import shutil
from pathlib import Path

import pytest

from tests.bitbalance.studio.driving import BROWSER, Studio, launch
from tests.support import HARVEST

PATIENCE_MS = 240_000
"""A game may have to be compiled first."""


def copy_harvest(folder):
    for name in ("harvest.py", "characters.csv", "crops.csv"):
        shutil.copy(Path(HARVEST).with_name(name), folder)
    return str(folder / "harvest.py")


# These folders are no packages, so the scope "package" would last into all the tests that follow.
@pytest.fixture(autouse=True, scope="module")
def brief_training_in_workers(tmp_path_factory):
    """Does for the studio's processes what `brief_training` does for this one."""
    folder = tmp_path_factory.mktemp("startup")
    lines = ["from strategies.learned.training.efforts import EFFORTS", "EFFORTS.update(quick=0.3)"]
    (folder / "sitecustomize.py").write_text("\n".join(lines))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        yield


@pytest.fixture
def harvest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return copy_harvest(tmp_path)


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    with Studio(folder, copy_harvest(folder), "--threads", 1, "--games", 2000) as running:
        running.ask("yours/rules/choose", {"strategy": "greedy"})
        yield running


@pytest.fixture(scope="package")
def browser(tmp_path_factory):
    if not BROWSER:
        pytest.skip("the studio's browser tests need `chromium` on the PATH, or `firefox` with STUDIO_BROWSER=firefox")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    downloads = tmp_path_factory.mktemp("downloads")
    with sync_playwright() as playwright, contextlib.closing(launch(playwright, downloads)) as opened:
        opened.downloads = downloads
        yield opened


@pytest.fixture
def visit(browser):
    """Opens a tab. A script error, or a request to anywhere but the studio, fails the test."""
    faults = []
    with contextlib.closing(browser.new_context(viewport={"width": 1400, "height": 900})) as context:
        context.set_default_timeout(PATIENCE_MS)

        def open_tab(studio, place=""):
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda sent: sent.url.startswith((studio.origin, "blob:")) or faults.append(sent.url))
            page.goto(studio.address + place)
            return page

        yield open_tab
    assert not faults
