"""Thirty visitors move sliders while three more train, on loopback: `python -m benchmarks.load`.

Without --pause, visitors ask again the moment that they are answered. Some paste a table whose
outcome has a name of their own, which must never reach anybody else.
"""

import argparse
import asyncio
import random
import re
import statistics
import time

import psutil
from streamlit.proto.WidgetStates_pb2 import WidgetState

from tests.browser.driver import server
from tests.wire import Client

VISITORS, TRAINERS, CHANGES_A_ROUND, MOST_SECONDS = 30, 3, 17, 1800
PAGES = ["", "layers", "errors", "compare"]
QUERIES = [
    "",
    "target=cusp&architecture=mdcnn-compact",
    "target=runge&dim=32",
    "target=gaussian&dim=8",
    "target=table",
]


class Visitor(Client):
    def __init__(self, address: str, number: int, page: str, query: str) -> None:
        super().__init__(address, page, query)
        self.number, self.names = number, set()

    async def run(self, *states: WidgetState, fragment: str = "") -> float:
        seconds = await super().run(*states, fragment=fragment)
        self.names |= set(map(int, re.findall(rb"secret(\d+)x", b"".join(self.received))))
        return seconds


async def arrive(address: str, number: int, page: str, query: str) -> Visitor:
    client = Visitor(address, number, page, query)
    await client.connect()
    if "table" in query:
        rows = (f"{i % 13}\t{i % 7}\t{(i % 13 - number / 3) ** 2 + i % 7:.2f}" for i in range(91))
        cells = "\n".join([f"a\tb\tsecret{number}x", *rows])
        pasted = WidgetState(id=client.widgets["Or paste cells"].id, string_value=cells)
        await client.run(pasted, client.press("Use these cells"))
        assert number in client.names, "a visitor must see their own table"
    return client


async def slide(client: Client, rng: random.Random, pause: float) -> list[float]:
    times = []
    for _ in range(CHANGES_A_ROUND):
        if pause:
            await asyncio.sleep(rng.uniform(0, 2 * pause))
        slider = client.widgets["Depth"]
        state = WidgetState(id=slider.id)
        state.string_array_value.data.append(rng.choice(slider.options[:30]))  # to about 300
        times.append(await client.run(state))
    return times


async def keep_training(client: Client, frames: list[float]) -> None:
    while True:
        if "Play" in client.widgets:  # not begun, or finished
            await client.run(client.press("Restart"))
            await client.run(client.press("Play"))
            del client.widgets["Play"]
        await asyncio.sleep(client.live.interval if client.live else 0.1)
        if client.live:
            frames.append(await client.run(fragment=client.live.fragment_id))


async def watch(process: psutil.Process, sizes: list[float]) -> None:
    while True:
        sizes.append(process.memory_info().rss / 1e6)
        await asyncio.sleep(0.2)


async def crowd(address: str, process: psutil.Process, changes: int, pause: float) -> None:
    sizes, frames, answers, rng = [], [], [], random.Random(0)
    background = [asyncio.create_task(watch(process, sizes))]
    trainers = [
        await arrive(address, 100 + n, "train", f"target=gaussian&seed={n}")
        for n in range(TRAINERS)
    ]
    background += [asyncio.create_task(keep_training(trainer, frames)) for trainer in trainers]
    visitors = await asyncio.gather(
        *(arrive(address, n, PAGES[n % 4], f"{QUERIES[n % 5]}&seed={n}") for n in range(VISITORS))
    )
    print("| Changes | Median answer | 95th percentile | Server CPU a change | Server memory |")
    print("|---|---|---|---|---|")
    start = time.monotonic()
    while len(answers) < changes:
        drawn, used = len(frames), sum(process.cpu_times()[:2])
        slides = await asyncio.gather(*(slide(each, rng, pause) for each in visitors))
        times = [seconds for own in slides for seconds in own]
        assert len(frames) > drawn, "the trainers must be training throughout"
        answers += times
        middle, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        cpu = 1000 * (sum(process.cpu_times()[:2]) - used) / len(times)
        row = f"{len(answers):,} | {middle:.2f} s | {slow:.1f} s | {cpu:.0f} ms"
        print(f"| {row} | {sizes[-1]:,.0f} MB |", flush=True)
    for task in background:
        assert not task.done(), task.exception()
        task.cancel()
    faults = [fault for client in [*visitors, *trainers] for fault in client.faults]
    leaks = sum(len(client.names - {client.number}) for client in [*visitors, *trainers])
    print(f"\nMedian of all {statistics.median(answers):.2f} s (target 1), ", end="")
    print(f"mean {statistics.mean(answers):.2f} s, in {time.monotonic() - start:.0f} s;")
    print(f"peak memory {max(sizes):,.0f} MB (target 1,500); {len(frames)} training redraws;")
    print(f"{len(faults)} errors; {leaks} names seen by another visitor.")
    assert not faults and not leaks, faults[:3]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--changes", type=int, default=10_000, help="at least so many")
    parser.add_argument("--pause", type=float, default=0, help="mean seconds between changes")
    options = parser.parse_args()
    with server() as (address, process):
        work = crowd(address, psutil.Process(process.pid), options.changes, options.pause)
        asyncio.run(asyncio.wait_for(work, MOST_SECONDS))


if __name__ == "__main__":
    main()
