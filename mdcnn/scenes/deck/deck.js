// Moving between slides, by keys, clicker, mouse and touch.

const byId = (id) => document.getElementById(id);
const slides = JSON.parse(byId("slides").textContent);
const root = document.documentElement;
const hosted = window.name.startsWith("mdcnn-"); // by the dashboard, which names its theme there
const ready = new Map(); // the slide on show and its neighbours, by place
let queue = Promise.resolve(); // slides are drawn one at a time, in the order asked for
let place = 0;

function prepare(at) {
  if (ready.has(at) || !slides[at]) return;
  const drawn = layOutSlide(slides[at], document.querySelector("main"));
  ready.set(at, drawn);
  queue = queue
    .then(async () => {
      if (drawn.section.isConnected) await drawn.draw();
      drawn.section.dataset.drawn = at + 1;
      await new Promise((painted) => setTimeout(painted));
    })
    .catch(reportError);
}

function show(wanted) {
  place = Math.min(Math.max(wanted, 0), slides.length - 1);
  [place, place + 1, place - 1].forEach(prepare);
  for (const [at, drawn] of ready) {
    drawn.section.inert = at !== place;
    if (at !== place) drawn.player?.pause();
    if (Math.abs(at - place) > 1) forget(at);
  }
  const slide = slides[place];
  byId("count").textContent = `${place + 1} / ${slides.length}`;
  byId("previous").disabled = place === 0;
  byId("next").disabled = place === slides.length - 1;
  byId("hint").textContent = slide.player ? "↓ ↑ step the layers · P plays" : "← → change scene";
  byId("record").textContent = record(slide);
  byId("vg-tooltip-element")?.classList.remove("visible");
  if (!hosted) history.replaceState(null, "", `#${place + 1}`);
}

function forget(at) {
  ready.get(at).destroy();
  ready.delete(at);
}

function record({ page, changed, command }) {
  const query = String(new URLSearchParams(changed));
  const link = `/${page === "overview" ? "" : page}${query && "?"}${query}`;
  const network = command ? `\n\nThe command that makes its network:\n${command}` : "";
  return `This scene's settings, to put after the dashboard's address:\n${link}${network}`;
}

function setDark(dark) {
  root.classList.toggle("dark", dark);
  byId("theme").textContent = dark ? "Light" : "Dark";
}

const exit = () => hosted && parent.postMessage("exit", "*");
const fillScreen = () =>
  document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen();
const playerOnShow = () => ready.get(place).player;
const step = (layers) => playerOnShow()?.pause(playerOnShow().layer + layers);
const play = () => playerOnShow()?.element.querySelector("button.play")?.click();

const KEYS = {
  ArrowRight: () => show(place + 1),
  PageDown: () => show(place + 1),
  " ": (event) => show(place + (event.shiftKey ? -1 : 1)),
  ArrowLeft: () => show(place - 1),
  PageUp: () => show(place - 1),
  Home: () => show(0),
  End: () => show(Infinity),
  ArrowDown: (event) => step(event.shiftKey ? 10 : 1),
  ArrowUp: (event) => step(event.shiftKey ? -10 : -1),
  p: play,
  b: play, // a clicker's third button sends this or a full stop
  ".": play,
  f: () => document.fullscreenEnabled && fillScreen(),
  Escape: () => (byId("record").matches(":popover-open") ? byId("record").hidePopover() : exit()),
};

// Caught on the way down, so that the player never keeps the clicker's keys for itself.
addEventListener(
  "keydown",
  (event) => {
    const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === " " && event.target.matches("button, input")) return;
    if (event.key.startsWith("Arrow") && event.target.matches(".flow :is(input, select, canvas)"))
      return;
    event.preventDefault();
    event.stopPropagation();
    action(event);
  },
  true,
);
// Keys work a control that was reached with Tab, but not one that was only clicked or dragged.
const letGo = () => setTimeout(() => document.activeElement.blur());
addEventListener("click", (event) => event.detail && !event.target.matches("select") && letGo());
addEventListener("pointerup", (event) => !event.target.matches("select") && letGo());
addEventListener("change", (event) => event.target.matches("select") && letGo());
addEventListener("resize", () => {
  const layer = playerOnShow()?.layer;
  [...ready.keys()].forEach(forget);
  show(place);
  const again = ready.get(place);
  if (layer) queue = queue.then(() => again.player?.go(layer));
});

byId("previous").onclick = () => show(place - 1);
byId("next").onclick = () => show(place + 1);
byId("theme").onclick = () => setDark(!root.classList.contains("dark"));
byId("full").onclick = fillScreen;
byId("full").hidden = !document.fullscreenEnabled;
byId("exit").onclick = exit;
byId("exit").hidden = !hosted;
setDark(hosted ? window.name === "mdcnn-dark" : matchMedia("(prefers-color-scheme: dark)").matches);
show((parseInt(location.hash.slice(1)) || 1) - 1);
