"""Thirty visitors move sliders while two train, on loopback: `python -m benchmarks.load`.

Visitors speak Streamlit's websocket protocol and paint nothing. Some paste a table whose outcome
has a name of their own, which must never reach anybody else.
"""

import asyncio
import random
import re
import statistics
import time

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from tests.browser.driver import server

VISITORS, TRAINERS, ROUNDS, CHANGES_A_ROUND, MOST_SECONDS = 30, 2, 4, 17, 900
PAGES = ["", "layers", "errors", "compare"]
QUERIES = [
    "",
    "target=cusp&architecture=mdcnn-compact",
    "target=runge&dim=32",
    "target=gaussian&dim=8",
    "target=table",
]


class Client:
    def __init__(self, socket: ClientConnection, number: int, page: str, query: str) -> None:
        self.socket, self.number, self.page, self.query = socket, number, page, query
        self.widgets, self.faults, self.names, self.live = {}, [], set(), None
        self.page_hash = ""

    async def run(self, *states: WidgetState, fragment: str = "") -> float:
        message, start = BackMsg(), time.perf_counter()
        state = message.rerun_script
        state.query_string, state.page_name, state.fragment_id = self.query, self.page, fragment
        state.page_script_hash = self.page_hash
        state.widget_states.widgets.extend(states)
        self.live = self.live if fragment else None
        await self.socket.send(message.SerializeToString())
        async for data in self.socket:
            reply = ForwardMsg.FromString(data)
            self.names |= {int(number) for number in re.findall(rb"secret(\d+)x", data)}
            self._note(reply)
            if (
                reply.HasField("script_finished")
                and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN
            ):
                break
        return time.perf_counter() - start

    def _note(self, reply: ForwardMsg) -> None:
        if reply.HasField("page_info_changed"):
            self.query = reply.page_info_changed.query_string
        if reply.HasField("navigation"):
            self.page_hash = reply.navigation.page_script_hash
        if reply.HasField("stop_auto_rerun"):
            self.live = None
        if reply.HasField("auto_rerun"):
            self.live = reply.auto_rerun
        kind = reply.delta.new_element.WhichOneof("type")
        element = getattr(reply.delta.new_element, kind) if kind else None
        if kind == "exception" or (kind == "alert" and element.format == element.ERROR):
            self.faults.append(str(element))
        elif hasattr(element, "id") and hasattr(element, "label"):
            self.widgets[element.label] = element

    def press(self, label: str) -> WidgetState:
        return WidgetState(id=self.widgets[label].id, trigger_value=True)


async def arrive(address: str, number: int, page: str, query: str) -> Client:
    url = address.replace("http", "ws") + "/_stcore/stream"
    socket = await connect(
        url,
        origin=address,
        subprotocols=["streamlit"],
        max_size=None,
        ping_interval=None,
        proxy=None,
    )
    client = Client(socket, number, page, query)
    await client.run()
    if "table" in query:
        rows = (f"{i % 13}\t{i % 7}\t{(i % 13 - number / 3) ** 2 + i % 7:.2f}" for i in range(91))
        cells = "\n".join([f"a\tb\tsecret{number}x", *rows])
        pasted = WidgetState(id=client.widgets["Or paste cells"].id, string_value=cells)
        await client.run(pasted, client.press("Use these cells"))
        assert number in client.names, "a visitor must see their own table"
    return client


async def slide(client: Client, rng: random.Random) -> list[float]:
    times = []
    for _ in range(CHANGES_A_ROUND):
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


async def crowd(address: str, process: psutil.Process) -> None:
    sizes, frames, rng = [], [], random.Random(0)
    background = [asyncio.create_task(watch(process, sizes))]
    trainers = [
        await arrive(address, 100 + n, "train", f"target=gaussian&seed={n}")
        for n in range(TRAINERS)
    ]
    background += [asyncio.create_task(keep_training(trainer, frames)) for trainer in trainers]
    visitors = await asyncio.gather(
        *(arrive(address, n, PAGES[n % 4], f"{QUERIES[n % 5]}&seed={n}") for n in range(VISITORS))
    )
    print("| Changes | Median answer | 95th percentile | Server memory |\n|---|---|---|---|")
    for done in range(1, ROUNDS + 1):
        drawn = len(frames)
        times = [t for own in await asyncio.gather(*(slide(v, rng) for v in visitors)) for t in own]
        assert len(frames) > drawn, "the trainers must be training throughout"
        middle, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(
            f"| {done * len(times):,} | {middle:.2f} s | {slow:.1f} s | {sizes[-1]:,.0f} MB |",
            flush=True,
        )
    for task in background:
        assert not task.done(), task.exception()
        task.cancel()
    faults = [fault for client in [*visitors, *trainers] for fault in client.faults]
    leaks = sum(len(client.names - {client.number}) for client in [*visitors, *trainers])
    print(f"\nPeak memory {max(sizes):,.0f} MB (target 1,500); {len(frames)} training frames;")
    print(f"{len(faults)} errors; {leaks} names seen by another visitor.")
    assert not faults and not leaks, faults[:3]


def main() -> None:
    with server() as (address, process):
        asyncio.run(asyncio.wait_for(crowd(address, psutil.Process(process.pid)), MOST_SECONDS))


if __name__ == "__main__":
    main()
