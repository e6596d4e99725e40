"""Start the dashboard, and drive it in a browser as a visitor would."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

from playwright.sync_api import Error, sync_playwright

ROOT = Path(__file__).parents[2]
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE *.localhost",
]
FIREFOX_OFFLINE = {
    "network.captive-portal-service.enabled": False,
    "network.dns.disabled": True,  # an address in figures needs no look-up
    "network.trr.mode": 5,  # nor is there any over HTTPS
    "dom.push.connection.enabled": False,
    "browser.download.alwaysOpenPanel": False,  # it would take the focus, and keep it
}
DOWNLOADS = tempfile.TemporaryDirectory()
# For each browser: its programs, in order of preference, and how Playwright is to start it.
BROWSERS = {
    "chromium": (  # with no graphics card, emulating one takes a third of the time
        ["chromium-headless-shell", "chromium", "chromium-browser"],
        {"args": [*OFFLINE, "--disable-gpu"]},
    ),
    "firefox": (  # the channel drives an ordinary Firefox, where the default needs a patched one
        ["firefox", "firefox-esr"],
        {
            "channel": "moz-firefox",
            "firefox_user_prefs": FIREFOX_OFFLINE,
            "downloads_path": DOWNLOADS.name,
        },
    ),
}

# The page's own "running" flag can be missed, so count the server's messages that a run has ended
# (field 6 of its protobuf; 2 means cut short), and note when the page last changed.
WATCH = """(() => {
  const seen = (window.seen = { runs: 0, input: 0, paint: 0, waiting: 0 });
  const changed = () => {
    seen.waiting++;
    const painted = () => { seen.waiting--; seen.paint = performance.now(); };
    requestAnimationFrame(() => setTimeout(painted));
  };
  new MutationObserver((changes) => {
    const inPage = (c) => c.target.parentElement?.closest("[data-testid=stElementContainer]");
    if (changes.some(inPage)) changed();
  }).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  const clear = CanvasRenderingContext2D.prototype.clearRect;
  CanvasRenderingContext2D.prototype.clearRect = function (...box) {
    changed();
    clear.apply(this, box);
  };
  function endsRun(bytes) {
    let at = 0;
    const integer = (scale = 1) =>
      bytes[at] < 128 ? bytes[at++] * scale : (bytes[at++] - 128) * scale + integer(scale * 128);
    while (at < bytes.length) {
      const [tag, value] = [integer(), integer()];
      if (tag === 48) return value !== 2;
      if (tag % 8 === 2) at += value;
    }
  }
  window.WebSocket = class extends WebSocket {
    constructor(...address) {
      super(...address);
      this.addEventListener("message", ({ data }) => {
        if (endsRun(new Uint8Array(data))) { seen.runs++; changed(); }
      });
    }
  };
  for (const kind of ["keydown", "pointerup"])
    addEventListener(kind, () => (seen.input = performance.now()), true);
})()"""

AT_REST = """([runs, quiet]) => {
  const find = (selector) => [...document.querySelectorAll(selector)];
  const drawn = (chart) => !chart.checkVisibility() || chart.querySelector("canvas, svg.marks");
  return seen.runs >= runs && !seen.waiting
    && find("[data-test-script-state=notRunning]").length
    && !find("[data-stale=true], [data-testid=stSkeleton]").length
    && find("[data-testid=stVegaLiteChart]").every(drawn)
    && performance.now() - Math.max(seen.paint, seen.input) > quiet;
}"""

DRAWN = """(charts) => charts.map((chart) => {
  const canvas = chart.querySelector("canvas");
  if (!canvas) return chart.querySelectorAll(".role-mark > :is(path, line, image)").length;
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const isVivid = (rgba) => Math.abs((rgba & 255) - ((rgba >> 16) & 255)) > 60;
  return new Set(new Uint32Array(data.buffer).filter(isVivid)).size;
})"""


@contextmanager
def server(*command):
    """Yields the address and process of `mdcnn serve`, or of a command that ends in a port flag."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = command or ("mdcnn", "serve", "--no-browser", "--port")
    process = subprocess.Popen(
        [sys.executable, "-m", *command, str(port)], cwd=ROOT, stdout=subprocess.DEVNULL
    )
    try:
        deadline = time.monotonic() + 90
        while not _answers(port):
            assert process.poll() is None and time.monotonic() < deadline, "no server started"
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.terminate()
        process.wait(30)


def _answers(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request("GET", "/_stcore/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


@contextmanager
def launch(name="chromium"):
    """Yields one of BROWSERS. A variable such as CHROMIUM or FIREFOX may hold its path."""
    programs, options = BROWSERS[name]
    path = os.environ.get(name.upper()) or next(filter(None, map(shutil.which, programs)), None)
    with sync_playwright() as playwright:
        try:
            browser = getattr(playwright, name).launch(executable_path=path, **options)
        except Error as error:
            raise RuntimeError(
                f"Cannot start {name}. Install your system's package of it, "
                f"or set {name.upper()} to the browser's path."
            ) from error
        yield browser
        browser.close()


def is_firefox(page):
    return page.context.browser.browser_type.name == "firefox"


def saved_by(button):
    """The file that a click saves. Of one made in the page, Firefox tells Playwright nothing."""
    if not is_firefox(button.page):
        with button.page.expect_download(timeout=90_000) as started:
            button.click()
        return Path(started.value.path()).read_bytes()
    folder, deadline = Path(DOWNLOADS.name), time.monotonic() + 90
    before = set(folder.iterdir())
    button.click()
    while len(new := set(folder.iterdir()) - before) != 1 or not _is_whole(*new):
        assert time.monotonic() < deadline, "no file was saved"
        button.page.wait_for_timeout(100)
    return new.pop().read_bytes()


def _is_whole(path):
    return path.suffix != ".part" and path.stat().st_size > 0


def fill(box, text):
    """Playwright's own goes unnoticed by React in Firefox, so there each key is pressed."""
    if not is_firefox(box.page):
        return box.fill(text)
    box.press("ControlOrMeta+a")
    box.press("Backspace")
    box.press_sequentially(text)


class Visitor:
    """One browser tab, with a session of its own."""

    def __init__(self, browser, url, width=1280, height=720, **context):
        self.page = browser.new_page(viewport={"width": width, "height": height}, **context)
        self.faults, self.requests = [], []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.add_init_script(WATCH)
        self.page.goto(url)
        self.rest()

    def rest(self, runs=1, quiet=200):
        self.page.wait_for_function(AT_REST, arg=[runs, quiet], polling=30, timeout=90_000)

    def do(self, action, quiet=200):
        """Act, wait for the answer, and return the milliseconds from input to the last paint."""
        runs = self.page.evaluate("seen.runs")
        action()
        self.rest(runs + 1, quiet)
        return self.page.evaluate("seen.paint - seen.input")

    def click(self, text):
        self.do(self.page.get_by_text(text, exact=True).locator("visible=true").first.click)

    def go(self, title):
        self.do(self.page.get_by_role("link", name=title, exact=True).click)

    def choose(self, label, option):
        self._control("stSelectbox", label).get_by_role("combobox").click()
        self.do(self.page.get_by_role("option", name=option, exact=True).click)

    def type(self, label, text):
        box = self.page.get_by_label(label, exact=True).and_(self.page.locator("input"))
        fill(box, text)
        self.do(lambda: box.press("Enter"))

    def step(self, label, key="ArrowRight", quiet=200):
        self._control("stSlider", label).get_by_role("slider").focus()
        return self.do(lambda: self.page.keyboard.press(key), quiet)

    def upload(self, label, name, data):
        box = self._control("stFileUploader", label).locator("input[type=file]")
        self.do(
            lambda: box.set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
        )

    def download(self, label):
        return saved_by(self.page.get_by_test_id("stDownloadButton").get_by_text(label, exact=True))

    def _control(self, kind, label):
        return self.page.get_by_test_id(kind).filter(has=self.page.get_by_text(label, exact=True))

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    @property
    def lead(self):
        return self.page.locator(".mdcnn-lead").first.inner_text()

    @property
    def problems(self):
        return self.faults + self.page.get_by_test_id("stException").all_inner_texts()

    def marks(self):
        """How much each chart has drawn: its shapes or, on a canvas, its vivid colours."""
        return self.page.get_by_test_id("stVegaLiteChart").evaluate_all(DRAWN)
