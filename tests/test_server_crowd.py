"""A full training queue and a dropped connection, on a real server with small limits."""

import asyncio
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, build_opener

import pytest
from browser import driver
from wire import Client

# One worker and one place in the queue. Runs never end, and /census counts what is alive.
LAUNCH = """
import gc, time, weakref
import streamlit as st
from starlette.responses import JSONResponse
from starlette.routing import Route
from mdcnn import cli, limits, server
from mdcnn.training import Run, jobs

limits.WAITING_JOBS = limits.Limit("waiting jobs", 0, 1)
jobs.POOL, server.upkeep.TIDY_SECONDS = jobs.Pool(workers=1), 0.2
runs, make, options = weakref.WeakSet(), Run.__init__, server._options
Run.__init__ = lambda run, *given, **named: runs.add(run) or make(run, *given, **named)
Run.step = lambda run: time.sleep(0.01)

def census(request):
    jobs.POOL.patience = float(request.query_params.get("patience") or jobs.POOL.patience)
    if seconds := request.query_params.get("session"):
        store = st.runtime.get_instance()._session_mgr._session_storage
        store.__init__(ttl_seconds=float(seconds))
    return JSONResponse({"training": len(jobs.POOL._workers), "runs": len(runs)})

server._options = lambda *given: options(*given) | {"routes": [Route("/census", census)]}
from mdcnn.views.train import runs as live
live.SLOW_STEPS = 0
cli.main()
"""
LONG = 120  # seconds
WAITING = "you are number 1 in the queue"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crowd")
    (folder / "small_server.py").write_text(LAUNCH, "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        with driver.server("small_server", "serve", "--no-browser", "--port") as (url, _):
            patch.undo()
            yield url


def census(address, query=""):
    with build_opener(ProxyHandler({})).open(f"{address}/census?{query}", timeout=60) as answer:
        return json.load(answer)


async def until(address, **wanted):
    deadline = time.monotonic() + 30
    while (found := census(address)) | wanted != found:
        assert time.monotonic() < deadline, found
        await asyncio.sleep(0.05)


async def playing(address):
    visitor = await Client(address, "train").connect()
    await visitor.run(visitor.press("Play"))
    return visitor


async def gets_a_turn(visitor):
    deadline = time.monotonic() + 30
    while visitor.was_told(WAITING):
        assert time.monotonic() < deadline, census(visitor.address)
        await asyncio.sleep(0.1)
        await visitor.run()


async def all_is_freed(address):
    """Streamlit holds on to the last visitor that it wrote to, so another has to come by."""
    passer = await Client(address).connect()
    await until(address, training=0, runs=0)
    await passer.socket.close()


def run(story):
    with ThreadPoolExecutor(1) as other:  # Playwright may be running a loop in this thread
        other.submit(asyncio.run, asyncio.wait_for(story, LONG)).result()


@pytest.mark.slow
def test_a_full_queue_tells_the_visitor_and_each_gets_a_turn(address):
    async def story():
        census(address, f"patience={LONG}&session=0.1")
        first, second, third = [await playing(address) for _ in range(3)]
        assert not first.was_told(WAITING) and second.was_told(WAITING)
        assert "try again in a minute" in third.faults[0]

        await first.run(first.press("Pause"))
        await gets_a_turn(second)
        await third.run(third.press("Play"))
        assert third.was_told(WAITING)

        await second.socket.close()
        await gets_a_turn(third)
        assert third.live and len(third.faults) == 1 and not first.faults + second.faults
        await asyncio.gather(first.socket.close(), third.socket.close())
        await all_is_freed(address)

    run(story())


def test_a_dropped_visitor_frees_the_worker_and_can_carry_on(address):
    async def story():
        census(address, f"patience={LONG}&session={LONG}")
        visitor = await playing(address)
        await until(address, training=1)
        visitor.socket.transport.abort()
        census(address, "patience=0.2")
        await until(address, training=0, runs=1)

        census(address, f"patience={LONG}")
        session = visitor.session
        await visitor.connect()
        assert visitor.session == session and visitor.was_told("nobody was watching")
        await visitor.run(visitor.press("Play"))
        await until(address, training=1, runs=1)
        assert not visitor.faults

        census(address, "session=0.1")
        visitor.socket.transport.abort()
        await all_is_freed(address)

    run(story())
