"""The dashboard beside a plain Streamlit page, in Chromium: `python -m benchmarks.dashboard`.

Each step goes to a depth that the server has not seen, and is timed from key press to last paint.
"""

import statistics
import time

from playwright.sync_api import Browser

from tests.browser.driver import Visitor, chromium, server

# Run from the checkout, the plain page gets the settings in .streamlit/config.toml too.
PLAIN = (
    *(
        "streamlit",
        "run",
        "benchmarks/plain_page.py",
        "--server.headless=true",
        "--logger.level=warning",
        "--server.port",
    ),
)
PAGES = ["", "layers", "errors", "compare"]
TARGETS = {
    "opening settings": ("", 1),
    "Gaussian, d = 5": ("?target=gaussian", 4),
    "deep Gaussian": ("?target=gaussian&architecture=mdcnn-deep", 4),
}
STEPS, LAUNCHES = 15, 5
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


def step_ms(browser: Browser, path: str) -> list[float]:
    """Ours and the plain page take turns, so that both meet the same noise."""
    with server() as (ours, _), server(*PLAIN) as (plain, _):
        tabs = [Visitor(browser, f"{ours}/{path}"), Visitor(browser, plain)]
        times = [[tab.step("Depth", quiet=250) for tab in tabs] for _ in range(STEPS)]
        for tab in tabs:
            tab.page.close()
    return [statistics.median(own) for own in zip(*times, strict=True)]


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
    with chromium() as browser:
        for name, (query, target) in TARGETS.items():
            for page in PAGES:
                ours, plain = step_ms(browser, page + query)
                action = f"Depth step on {page.capitalize() or 'Overview'}, {name}"
                print(
                    f"| {action} | {ours:.0f} ms | {plain:.0f} ms | {ours / plain:.2f} | {target} |"
                )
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
