// The player's elements.

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  back: "M15.4 7.4 14 6l-6 6 6 6 1.4-1.4-4.6-4.6z",
  on: "M8.6 16.6 10 18l6-6-6-6-1.4 1.4 4.6 4.6z",
};

/** Text only ever goes in as text. */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes))
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  return element;
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Call `redraw` when the root's size, theme or font changes. Gives the way to stop. */
function watchLooks(root, redraw) {
  root.ontransitionend = redraw; // the style sheet makes a change of theme a transition
  const sizes = new ResizeObserver(redraw);
  sizes.observe(root);
  document.fonts.ready.then(redraw);
  return () => sizes.disconnect();
}

function button(name, label, help) {
  const svg = (tag, attributes) =>
    withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  const icon = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true });
  icon.append(svg("path", { d: ICONS[name] ?? "" }));
  return withAttributes(make("button", name, name in ICONS ? icon : "1×"), {
    type: "button",
    "aria-label": label,
    title: help,
  });
}

function build() {
  const canvas = (name, attributes) => withAttributes(make("canvas", name), attributes);
  const view = {
    play: button("play", "Play", "Play or pause (space bar)"),
    back: button("back", "Previous layer", "One layer back (left arrow key)"),
    on: button("on", "Next layer", "One layer on (right arrow key)"),
    speed: button("speed", "Speed", "How fast it plays"),
    track: canvas("track", {
      role: "slider",
      tabindex: 0,
      "aria-label": "Layer in the player",
      "aria-valuemin": 1,
      title: "Drag to move through the layers",
    }),
    channels: canvas("channels", {
      role: "application",
      tabindex: 0,
      "aria-label": "The cells of this layer. Arrow keys pick one.",
    }),
    curve: canvas("curve", {
      role: "img",
      "aria-label": "The approximation so far, beside the target",
    }),
    verb: make("span"),
    dial: make("b"),
    dials: withAttributes(make("select"), { "aria-label": "Input to move" }),
    amount: make("span", "amount"),
    slider: withAttributes(make("input"), { type: "range", min: 0 }),
    output: make("b", "outcome"),
    spoken: withAttributes(make("span", "spoken"), { role: "status" }),
    raw: withAttributes(make("input"), { type: "checkbox" }),
    tree: withAttributes(make("div", "tree"), { "aria-label": "The parts of the formula" }),
    place: make("b", "place"),
    caption: make("span", "caption"),
    sum: make("div", "arithmetic"),
    note: make("span", "note"),
  };
  const help =
    "ReLU would cut off a negative number, so a channel stores it plus an offset. Raw values leave that offset in.";
  view.root = make(
    "div",
    "mdcnn-player",
    make("div", "transport", view.play, view.back, view.on, view.track, view.speed),
    view.tree,
    make("p", "story", view.place, " ", view.caption),
    make("div", "pictures", view.channels, view.sum, view.curve, view.spoken),
    make("div", "input", view.verb, view.dial, view.dials, view.amount, view.slider, view.output),
    make(
      "div",
      "foot",
      view.note,
      withAttributes(make("label", "", view.raw, "Raw values"), { title: help }),
    ),
  );
  view.root.tabIndex = -1; // a click anywhere in it gives it the arrow keys
  return view;
}
