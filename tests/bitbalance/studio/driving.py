"""A studio in a process of its own, and a browser for it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

IN_FIREFOX = os.environ.get("STUDIO_BROWSER") == "firefox"
BROWSER = (shutil.which("firefox") or shutil.which("firefox-esr")) if IN_FIREFOX else shutil.which("chromium")
_QUIET = ["background-networking", "component-update", "sync", "quic", "gpu"]


def launch(playwright, downloads=None):
    if IN_FIREFOX:
        # This channel drives an ordinary Firefox over WebDriver BiDi, where the default needs Playwright's own build.
        return playwright.firefox.launch(channel="moz-firefox", executable_path=BROWSER, downloads_path=downloads)
    flags = [*(f"--disable-{name}" for name in _QUIET), "--no-first-run"]
    return playwright.chromium.launch(executable_path=BROWSER, args=flags)


def second_click(page, x, y):
    """The second click of a double click. Firefox does not count those of a driven mouse, so there it is sent."""
    if IN_FIREFOX:
        send = """([x, y]) => document.elementFromPoint(x, y).dispatchEvent(
            new MouseEvent("click", { bubbles: true, cancelable: true, detail: 2 }))"""
        page.evaluate(send, [x, y])
    else:
        page.mouse.move(x, y)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_click(button):
    spot = centre(button)
    button.click()
    second_click(button.page, *spot)


def download(button, folder):
    """Presses a button, and returns the file that the browser saves, moved into the folder."""
    if not IN_FIREFOX:
        with button.page.expect_download() as waiting:
            button.click()
        waiting.value.save_as(path := folder / waiting.value.suggested_filename)
        return path
    # Playwright is not told of Firefox's downloads. Each is an empty file beside a `.part` until it is whole.
    button.click()
    saved_in, deadline = button.page.context.browser.downloads, time.monotonic() + 60
    while len(files := list(saved_in.iterdir())) != 1 or files[0].suffix == ".part" or not files[0].stat().st_size:
        assert time.monotonic() < deadline, files
        button.page.wait_for_timeout(100)
    return Path(shutil.move(files[0], folder))


class Studio:
    """`folder` is where it is started, and holds its state too."""

    def __init__(self, folder, *words):
        self.folder, self._words = folder, list(map(str, words))
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "bitbalance", "studio", *self._words],
            cwd=self.folder,
            env=os.environ | {"XDG_STATE_HOME": str(self.folder / "state")},
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        self.origin, _, self.token = self.address.partition("/?token=")
        assert self.token, "the studio did not start"

    def stop(self):
        with self.process:
            self.process.send_signal(signal.SIGINT)
        return self.process.returncode

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def fetch(self, path, body=None, **headers):
        """The status and the content."""
        request = urllib.request.Request(self.origin + path, body, headers)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                return response.status, response.read()
        except urllib.error.HTTPError as error:
            return error.code, error.read()

    def ask(self, path, values=None):
        """Reads a part of a game, or with `values` acts on it."""
        body = None if values is None else json.dumps(values).encode()
        status, content = self.fetch(f"/{self.token}/games/{path}", body)
        assert status == 200, content
        return json.loads(content)

    def wait_for(self, path, is_ready, pause=0.05):
        deadline = time.monotonic() + 300
        while not is_ready(found := self.ask(path)):
            assert time.monotonic() < deadline, found
            time.sleep(pause)
        return found


def check_installed():
    """For a wheel, away from the checkout: the page loads with its styles, and a worker gives it figures."""
    from playwright.sync_api import sync_playwright

    with (
        tempfile.TemporaryDirectory() as folder,
        Studio(Path(folder), "hackers") as studio,
        sync_playwright() as driver,
    ):
        page, missing = launch(driver).new_page(), []
        page.on("response", lambda response: response.status >= 400 and missing.append(response.url))
        page.goto(studio.address)
        page.wait_for_selector("table.rates", timeout=300_000)
        assert not missing, missing


if __name__ == "__main__":
    check_installed()
