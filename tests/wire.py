"""A visitor who speaks Streamlit's WebSocket protocol, and paints nothing."""

import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect


class Client:
    """It keeps the controls, errors and text that it was sent, and `live` while frames are due."""

    def __init__(self, address: str, page: str = "", query: str = "") -> None:
        self.address, self.page, self.query = address, page, query
        self.widgets, self.faults, self.received, self.live = {}, [], [], None
        self.page_hash = self.session = ""

    async def connect(self) -> "Client":
        """The second time, it asks for its session back, as a browser does."""
        self.socket = await connect(
            self.address.replace("http", "ws", 1) + "/_stcore/stream",
            origin=self.address,
            subprotocols=["streamlit", *["none", self.session] * bool(self.session)],
            max_size=None,
            ping_interval=None,
            open_timeout=120,
            proxy=None,
        )
        await self.run()
        return self

    async def run(self, *states: WidgetState, fragment: str = "") -> float:
        message, start = BackMsg(), time.perf_counter()
        state = message.rerun_script
        state.query_string, state.page_name, state.fragment_id = self.query, self.page, fragment
        state.page_script_hash = self.page_hash
        state.widget_states.widgets.extend(states)
        self.live, self.received = self.live if fragment else None, []
        await self.socket.send(message.SerializeToString())
        async for data in self.socket:
            reply = ForwardMsg.FromString(data)
            self.received.append(data)
            self._note(reply)
            if (
                reply.HasField("script_finished")
                and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN
            ):
                break
        return time.perf_counter() - start

    def _note(self, reply: ForwardMsg) -> None:
        if reply.HasField("new_session"):
            self.session = reply.new_session.initialize.session_id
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

    def was_told(self, words: str) -> bool:
        """In the last answer."""
        return any(words.encode() in data for data in self.received)
