// The elements that lie over the drawing: a column for each layer, to pick, drag and step.

const COUNTS = ["layer", "shape", "parameters", "multiplies", "inputs seen"];

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function control(text, label, action, className = "") {
  const element = withAttributes(make("button", className, text), { type: "button", title: label });
  return Object.assign(withAttributes(element, { "aria-label": label }), { onclick: action });
}

/** Keep `count` children, so that the one with the focus is not made anew. */
function keepChildren(parent, count, create) {
  while (parent.children.length > count) parent.lastChild.remove();
  while (parent.children.length < count) parent.append(create(parent.children.length));
  return [...parent.children];
}

const brief = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const short = (count) => (count == null ? "" : count < 1e6 ? whole(count) : brief.format(count));
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The input, the layers, and what ends them: the readout, or the place where the line breaks. */
function columnsOf(design) {
  const { grid, readout, depth, layers, fault } = design;
  const ends = [{ channels: 0, grid: [1], title: "?", isBroken: true }];
  if (readout) {
    const shape = counted(readout.outputs, "output");
    const isBroken = fault?.layer > depth;
    const about = { title: "Readout", filter: readout.name, shape, isReadout: true, isBroken };
    ends[0] = { ...readout, ...about, channels: readout.outputs, grid: [1] };
  }
  if (depth > layers.length) {
    const isBroken = fault?.layer > layers.length && fault.layer <= depth;
    const filter = `${whole(depth - layers.length)} more`;
    ends.unshift({ channels: 0, grid: [1], title: "…", filter, isBroken });
  }
  const described = layers.map((layer, i) => {
    const taps = layer.grid.map(() => layer.taps).join("×");
    const size = layer.grid.length > 1 ? taps : counted(layer.taps ?? 0, "tap");
    const filter = layer.taps ? size + (layer.stride > 1 ? ` /${layer.stride}` : "") : "dense";
    const isBroken = fault?.layer === i + 1;
    return { ...layer, title: whole(layer.channels), filter, isLayer: true, isBroken };
  });
  return [{ channels: 1, grid }, ...described, ...ends].map((each, index) => ({ ...each, index }));
}

function buildColumn(index, actions) {
  const quiet = (element) => withAttributes(element, { tabindex: -1 });
  const step = (amount) => () => actions.edit({ kind: "step", layer: index, amount });
  const head = make(
    "div",
    "head",
    quiet(control("−", `Fewer channels in layer ${index}`, step(-1), "less")),
    make("b", "title"),
    quiet(control("+", `More channels in layer ${index}`, step(1), "more")),
    make("span", "filter"),
  );
  const insert = (event) => {
    event.stopPropagation();
    actions.add(index - 1);
  };
  const gap = quiet(control("+", `Add a layer at place ${index}`, insert, "insert"));
  const counts = make("div", "counts", ...COUNTS.map(() => make("span")));
  const element = withAttributes(make("div", "column", head, counts, gap), { role: "group" });
  return Object.assign(element, { index, onclick: () => actions.select(index) });
}

function showColumns(track, columns, selected, actions) {
  keepChildren(track, columns.length - 1, (i) => buildColumn(i + 1, actions)).forEach((element) => {
    const column = columns[element.index];
    const { title, filter = "", shape = "", stored, multiplications, sees } = column;
    const [head, counts] = element.children;
    setText(head.children[1], title);
    setText(head.children[3], filter);
    const number = column.isLayer ? `${element.index}` : "";
    [number, shape, ...[stored, multiplications, sees].map(short)].forEach((text, row) =>
      setText(counts.children[row], text),
    );
    const isSelected = element.index === selected;
    const spoken = `Layer ${element.index}: ${counted(column.channels, "channel")}, ${filter}`;
    const marks = { layer: column.isLayer, broken: column.isBroken, cautioned: column.caution };
    const names = Object.keys(marks).filter((name) => marks[name]);
    withAttributes(element, {
      class: ["column", ...names].join(" "),
      tabindex: isSelected ? 0 : -1,
      "aria-current": isSelected,
      "aria-label": column.isLayer ? spoken : `${title} ${filter}`,
    });
  });
}

/** A mouse drags a layer from anywhere. A finger drags it by its head, and elsewhere scrolls. */
function allowDragging(track, { layers, drop }) {
  let held;
  const end = () => {
    held?.element.style.removeProperty("translate");
    held?.element.classList.remove("held");
    track.querySelector(".target")?.classList.remove("target");
    held = null;
  };
  track.onpointerdown = ({ target, clientX, button }) => {
    const element = target.closest(".layer");
    if (element && !button && !target.closest("button")) held = { element, from: clientX };
  };
  track.onpointermove = ({ clientX, pointerId, buttons }) => {
    if (!buttons) return end();
    const moved = held ? clientX - held.from : 0;
    if (!held?.to && Math.abs(moved) < 8) return;
    const { element } = held;
    track.setPointerCapture(pointerId);
    held.to = clamp(element.index + Math.round(moved / element.offsetWidth), 1, layers());
    element.style.translate = `${moved}px`;
    element.classList.add("held");
    for (const other of track.children) other.classList.toggle("target", other.index === held.to);
  };
  track.onpointerup = () => {
    if (held?.to && held.to !== held.element.index) drop(held.element.index, held.to);
    end();
  };
  track.onpointercancel = end;
}
