// Moving between slides, by keys, clicker, mouse and touch.

const byId = (id) => document.getElementById(id);
const slides = JSON.parse(byId("slides").textContent);
const root = document.documentElement;
const hosted = window.name.startsWith("mdcnn-"); // by the dashboard, which names its theme there
const ready = new Map(); // the slide on show and its neighbours, by place
let queue = Promise.resolve(); // slides are drawn one at a time, in the order asked for
let place = 0;

const AWAITED = {
  page: "waiting",
  heading: "One moment…",
  text: "The networks of this slide are being built and trained right now.",
};
// These take the arrow keys for themselves while they have the focus.
const CONTROLS = ".mdcnn-player :is([type=range], select, [role=slider], canvas[tabindex])";
let isPressing = false; // on the player, as when drawing

const tell = (message) => hosted && parent.postMessage(message, "*");

/** `state` is where the speaker had left its player. */
function prepare(at, state) {
  if (ready.has(at) || !(at in slides)) return;
  const follow = hosted && ((way) => tell({ exit: true, way }));
  const drawn = layOutSlide(slides[at] ?? AWAITED, document.querySelector("main"), follow);
  if (!slides[at]) return void ready.set(at, drawn);
  ready.set(at, drawn);
  queue = queue
    .then(async () => {
      if (drawn.section.isConnected) await drawn.draw(state);
      drawn.section.dataset.drawn = at + 1;
      await new Promise((painted) => setTimeout(painted));
    })
    .catch(reportError);
}

function show(wanted) {
  place = Math.min(Math.max(wanted, 0), slides.length - 1);
  [place, place + 1, place - 1].forEach((at) => prepare(at));
  for (const [at, drawn] of ready) {
    drawn.section.inert = at !== place;
    if (at !== place) drawn.player?.pause();
    if (Math.abs(at - place) > 1) forget(at);
  }
  const slide = slides[place];
  byId("count").textContent = `${place + 1} / ${slides.length}`;
  byId("previous").disabled = place === 0;
  byId("next").disabled = place === slides.length - 1;
  byId("about").hidden = !slide?.figures;
  byId("record").textContent = slide?.figures ? record(slide) : "";
  hint();
  byId("vg-tooltip-element")?.classList.remove("visible");
  if (!hosted) history.replaceState(null, "", `#${place + 1}`);
}

function forget(at) {
  ready.get(at).destroy();
  ready.delete(at);
}

function hint() {
  let keys = slides[place]?.player ? "↓ ↑ step the layers · P plays" : "← → change scene";
  if (document.activeElement.matches(CONTROLS)) keys = "← → work this control · Space goes on";
  byId("hint").textContent = keys;
}

function record({ command, ...slide }) {
  const network = command ? `\n\nThe command that makes its network:\n${command}` : "";
  return `This scene's settings, to put after the dashboard's address:\n${linkTo(slide)}${network}`;
}

/** The presenter sends the slides that were not ready when it began, by their places. */
function receive({ source, data }) {
  if (source !== parent) return;
  for (const [at, slide] of Object.entries(data)) {
    if (slides[at]) continue;
    slides[at] = slide;
    if (ready.has(+at)) forget(+at);
  }
  show(place);
  askForMore();
}

const askForMore = () => tell({ lacking: [...slides.keys()].filter((at) => !slides[at]) });

function setDark(dark) {
  root.classList.toggle("dark", dark);
  byId("theme").textContent = dark ? "Light" : "Dark";
}

const exit = () => tell({ exit: true });

function escape() {
  const open = document.querySelector(":popover-open");
  if (open) open.hidePopover();
  else if (document.activeElement.matches(CONTROLS)) document.activeElement.blur();
  else exit();
}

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
  q: () => ROOM && byId("join").togglePopover(),
  Escape: escape,
};

// Caught on the way down, so that the player never keeps the clicker's keys for itself.
addEventListener(
  "keydown",
  (event) => {
    const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === " " && event.target.matches("button, input:not([type=range])")) return;
    const isSteering = isPressing || event.target.matches(CONTROLS);
    if (isSteering && /^(Arrow|Home|End)/.test(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    action(event);
  },
  true,
);
addEventListener("pointerdown", ({ target }) => (isPressing = target.matches(".mdcnn-player *")));
for (const kind of ["pointerup", "pointercancel"]) addEventListener(kind, () => (isPressing = false));
// A button that was only clicked must not keep the space bar.
addEventListener("click", (event) => {
  if (event.detail && !document.activeElement.matches(CONTROLS)) document.activeElement.blur();
});
for (const kind of ["focusin", "focusout"]) addEventListener(kind, () => setTimeout(hint));
addEventListener("message", receive);

let width = innerWidth;
addEventListener("resize", () => {
  // A phone's address bar comes and goes as it scrolls, which is no reason to lay out again.
  if (innerWidth === width && scrolls(ready.get(place).section)) return;
  const state = playerOnShow()?.state;
  width = innerWidth;
  [...ready.keys()].forEach(forget);
  prepare(place, state);
  show(place);
});

byId("previous").onclick = () => show(place - 1);
byId("next").onclick = () => show(place + 1);
byId("theme").onclick = () => setDark(!root.classList.contains("dark"));
byId("full").onclick = fillScreen;
byId("full").hidden = !document.fullscreenEnabled;
byId("exit").onclick = exit;
byId("exit").hidden = !hosted;
byId("invite").hidden = !ROOM;
if (ROOM) byId("join").append(invitation());
setDark(hosted ? window.name === "mdcnn-dark" : matchMedia("(prefers-color-scheme: dark)").matches);
show((parseInt(location.hash.slice(1)) || 1) - 1);
askForMore();
