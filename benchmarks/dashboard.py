"""The dashboard beside a plain Streamlit page, in Chromium: `python -m benchmarks.dashboard`.

Each step goes to a value that nobody has asked for, and is timed from input to last paint. Between
steps the server may prepare the next depths, so a slider's first move is timed apart.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

import psutil
from playwright.sync_api import Browser

from mdcnn.settings import Settings
from mdcnn.shell.sidebar import DEPTHS
from mdcnn.targets.gallery import GALLERY
from tests.browser.driver import Visitor, launch, server

# Run from the checkout, the plain page gets the settings in .streamlit/config.toml too.
PLAIN = (
    *("streamlit", "run", "benchmarks/plain_page.py"),
    *("--server.headless=true", "--logger.level=warning", "--server.port"),
)
PAGES = ["", "layers", "errors", "compare"]
TARGETS = {
    "opening settings": "",
    "Gaussian, d = 5": "?target=gaussian",
    "deep Gaussian": "?target=gaussian&architecture=mdcnn-deep",
}
STEPS, LAUNCHES, QUIET = 15, 3, 150
PLAY = """async ({ player }) => {
  player.go(1);
  const [frames, start] = [player.frames, performance.now()];
  player.play();
  await new Promise((done) => setTimeout(done, 3000));
  return (1000 * (player.frames - frames)) / (performance.now() - start);
}"""
WATCH = """async (editor) => {
  const [frames, steps] = [editor.frames, new Set()];
  addEventListener("mdcnn-frame", () => steps.add(mdcnnFrame.history));
  await new Promise((done) => setTimeout(done, 5000));
  return [(editor.frames - frames) / 5, steps.size / 5];
}"""
AWAIT_CHANGE = """(element, watched) => {
  const painted = () => (window.answered = performance.now() - seen.input);
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(painted));
  }).observe(element, { subtree: true, ...watched });
  delete window.answered;
}"""
TEXT, VALUE = {"childList": True, "characterData": True}, {"attributeFilter": ["data-value"]}

Steps = Callable[[Visitor], Iterator[float]]  # the milliseconds of each


def slide(label: str, tab: Visitor) -> Iterator[float]:
    for _ in range(STEPS):
        yield tab.step(label, quiet=QUIET)


def first_moves(tab: Visitor) -> Iterator[float]:
    """Each from a new link, to every second depth that `slide` passes."""
    link, first = tab.page.url, DEPTHS.index(Settings.depth)
    for depth in DEPTHS[first : first + STEPS : 2]:
        tab.page.goto(f"{link}&depth={depth}")
        tab.rest()
        yield tab.step("Depth", quiet=QUIET)


def choose_targets(tab: Visitor) -> Iterator[float]:
    for name, entry in GALLERY.items():
        if entry.family == GALLERY[Settings.target].family and name != Settings.target:
            tab.choose("Target", entry.label)
            yield tab.page.evaluate("seen.paint - seen.input")


def add_channels(until: str, tab: Visitor) -> Iterator[float]:
    """The drawing and its counts come first. Weights follow once the edits have paused."""
    for _ in range(STEPS):
        tab.page.locator(".mdcnn-editor .totals").evaluate(AWAIT_CHANGE, TEXT)
        tab.page.locator(".mdcnn-editor .column").first.focus()
        last_paint = tab.do(partial(tab.page.keyboard.press, "ArrowUp"), QUIET)
        yield tab.page.evaluate("answered") if until == "counts" else last_paint


def move_input(tab: Visitor) -> Iterator[float]:
    """The browser answers by itself, and tells the server only after a pause."""
    slider = tab.page.get_by_role("slider", name="Move the input")
    for _ in range(STEPS):
        tab.page.locator(".mdcnn-player .input").evaluate(AWAIT_CHANGE, VALUE)
        tab.do(partial(slider.press, "ArrowLeft"), QUIET)
        yield tab.page.evaluate("answered")


def rounds() -> Iterator[list[tuple[str, str, Steps]]]:
    """Each action, where it is taken, and how. Those of a round share a server, but no network."""
    for page in PAGES:
        action = f"Depth on {page.capitalize() or 'Overview'}"
        yield [
            (f"{action}, {name}", page + query, partial(slide, "Depth"))
            for name, query in TARGETS.items()
        ]
    yield [
        ("Dimension on Overview", "", partial(slide, "Dimension")),
        ("Target on Overview", "", choose_targets),
        *(
            (f"First move of Depth on Overview, {name}", query, first_moves)
            for name, query in TARGETS.items()
            if query
        ),
        *(
            (f"One more channel, until its {until}", "train", partial(add_channels, until))
            for until in ("counts", "weights")
        ),
        ("The input on Layers", "layers", move_input),
    ]


def step_ms(browser: Browser, address: str, pid: int, steps: Steps, plain: str) -> list[float]:
    """Ours and the plain page take turns, so that both meet the same noise."""
    tab, other = Visitor(browser, address), Visitor(browser, plain)
    times = []
    for own in steps(tab):
        while psutil.Process(pid).cpu_percent(0.1) > 30:  # or our server would slow the other
            pass
        times.append((own, other.step("Depth", quiet=QUIET)))
    assert not tab.problems, tab.problems
    tab.page.close()
    other.page.close()
    return [statistics.median(own) for own in zip(*times, strict=True)]


def print_steps(browser: Browser) -> None:
    with server(*PLAIN) as (yardstick, _):
        for actions in rounds():
            with server() as (url, process):
                for action, path, steps in actions:
                    ours, plain = step_ms(browser, f"{url}/{path}", process.pid, steps, yardstick)
                    times = f"{ours:.0f} ms | {plain:.0f} ms | {ours / plain:.2f}"
                    print(f"| {action} | {times} | 1 |", flush=True)


def launch_seconds(browser: Browser, command: tuple[str, ...]) -> float:
    page, start = browser.new_page(), time.perf_counter()
    with server(*command) as (address, _):
        page.goto(address)
        page.locator("[data-testid=stVegaLiteChart] :is(canvas, .role-mark path)").first.wait_for()
        seconds = time.perf_counter() - start
        page.close()
    return seconds


def frames_a_second(browser: Browser, query: str) -> float:
    with server() as (address, _):
        tab = Visitor(browser, f"{address}/layers?{query}")
        rate: float = tab.page.locator(".mdcnn-player").evaluate(PLAY)
        tab.page.close()
    return rate


def training_frames(browser: Browser, query: str) -> list[float]:
    """Each second: the frames drawn, and the new steps among them."""
    with server() as (address, _):
        page = Visitor(browser, f"{address}/train?{query}").page
        page.get_by_role("button", name="Play").first.click()
        page.get_by_text("Showing your trained").wait_for()
        rates: list[float] = page.locator(".mdcnn-editor").evaluate(WATCH)
        page.close()
    return rates


def main() -> None:
    print("| Action | Ours | Plain page | Ratio | Target |\n|---|---|---|---|---|")
    with launch() as browser:
        print_steps(browser)
        pairs = [
            [launch_seconds(browser, command) for command in ((), PLAIN)] for _ in range(LAUNCHES)
        ]
        ours, plain = map(statistics.median, zip(*pairs, strict=True))
        print(
            f"| Launch to first chart | {ours:.2f} s | {plain:.2f} s | {ours / plain:.2f} | 1.5 |"
        )
        for dim in (5, 128):
            rate = frames_a_second(browser, f"depth=2000&dim={dim}")
            print(f"| Player, 2,000 layers, d = {dim} | {rate:.0f} frames/s | | | 30 frames/s |")
        for name, query in {
            "opening settings": "",
            "digits": "target=table&example=digits",
        }.items():
            drawn, new = training_frames(browser, query)
            print(f"| Training, {name} | {drawn:.0f} frames/s, {new:.0f} new | | | 10 frames/s |")


if __name__ == "__main__":
    main()
