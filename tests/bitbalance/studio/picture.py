"""Takes the README's picture of the studio: `make picture`."""

import re
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.bitbalance.studio.driving import Studio, launch
from tests.support import ROOT


def main():
    with tempfile.TemporaryDirectory() as folder, Studio(Path(folder), "empire") as studio, sync_playwright() as driver:
        page = launch(driver).new_page(viewport={"width": 1280, "height": 620}, device_scale_factor=1.5)
        page.set_default_timeout(900_000)
        page.goto(studio.address)
        page.get_by_label("Robert storage").fill("3")
        page.keyboard.press("Enter")
        page.wait_for_selector(".shown:not(.stale) td.was")
        page.get_by_text(re.compile("^Panel: ")).wait_for()
        page.screenshot(path=ROOT / "docs" / "figures" / "studio.png", animations="disabled")


if __name__ == "__main__":
    main()
