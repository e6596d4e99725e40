// The editor: its state, its keys and its pointer.

const GLIDE_PAUSE_MS = 20; // between drawings, which leaves the page time to answer

/**
 * Draw an editor at the end of `element`. `send` is given batches of edits for Python.
 *
 * Gives { update(design) }; see designing.py for a design. Frames come apart from it: see
 * film.js. The root element's `frames` counts the drawings made.
 */
function mountEditor(element, send) {
  const outbox = new Outbox(send);
  let [design, columns, inSight, bars] = [];
  let [selected, lit, pending, isFollowing] = [1, null, 0, false];

  const canvas = (name, label) =>
    withAttributes(make("canvas", name), { role: "img", "aria-label": label });
  const pens = {
    stacks: new Pen(canvas("stacks", "The network, as stacks of channels")),
    fit: new Pen(canvas("fit", "The network's outputs beside their targets")),
    history: new Pen(canvas("history", "The error while training")),
  };
  const track = withAttributes(make("div", "track"), {
    role: "group",
    "aria-label": `Layers. ${KEYS}`,
  });
  const scroller = make("div", "scroller", track);
  const legend = make(
    "div",
    "legend",
    make("div", "head", make("span", "", "channels"), make("span", "filter", "filter")),
    make("div", "counts", ...COUNTS.map((name) => make("span", "", name))),
  );
  const stage = make("div", "stage", pens.stacks.canvas, legend, scroller);
  const message = withAttributes(make("p"), { role: "status" });
  const notes = make("div", "notes");
  const root = Object.assign(make("div", "mdcnn-editor"), { frames: 0 });
  element.append(root);

  const actions = {
    edit(edit) {
      isFollowing = true;
      outbox.add(edit);
    },
    /** The selection moves on at once, so that the next edit is of the layer that is meant. */
    editSelected(edit, next = selected) {
      if (selected <= reach()) actions.edit({ ...edit, layer: selected });
      selected = next;
    },
    select(index) {
      [selected, isFollowing] = [clamp(index, 1, reach() + 1), true];
      show();
    },
    add(after = Math.min(selected, reach())) {
      actions.edit({ kind: "add", layer: after });
      selected = after + 1;
    },
    copy: () => actions.editSelected({ kind: "copy" }, selected + 1),
    remove: () =>
      actions.editSelected({ kind: "remove" }, Math.max(Math.min(selected, reach() - 1), 1)),
    move(by) {
      const amount = clamp(selected + by, 1, reach());
      actions.editSelected({ kind: "move", amount }, amount);
    },
  };

  /** How many layers there will be, once the edits on their way have been taken. */
  function reach() {
    const change = { add: 1, copy: 1, remove: -1 };
    const drawn = columns.length - 2;
    return outbox.edits.reduce(
      (count, { kind }) => Math.max(count + (change[kind] ?? 0), 1),
      drawn,
    );
  }

  function build({ choices }) {
    bars = {
      starts: startsBar(actions),
      line: lineBar(actions, choices.longest),
      inspector: inspectorBar(actions, choices),
      totals: totalsBar(),
      tried: triedBar(actions),
    };
    const { starts, line, inspector, totals, tried } = bars;
    const plots = make("div", "plots", pens.fit.canvas, pens.history.canvas);
    const parts = [starts.element, line.element, totals.element, stage, message, inspector.element];
    root.append(make("div", "frame", ...parts, plots, notes, tried.element));
  }

  function show() {
    const hadFocus = track.contains(root.getRootNode().activeElement);
    if (outbox.isEmpty) selected = clamp(selected, 1, columns.length - 1);
    const place = Math.min(selected, columns.length - 1);
    showColumns(track, columns, place, actions);
    for (const name of ["starts", "line", "totals"]) bars[name].show(design, outbox.isEmpty);
    if (outbox.isEmpty) bars.inspector.show(design, columns[place]);
    stage.classList.toggle("unreadable", !design.readout);
    if (hadFocus) track.children[place - 1].focus({ preventScroll: true });
    ask();
  }

  const ask = () => (pending ||= requestAnimationFrame(draw));

  /** Size the columns, scroll to the selected one if it has changed, and place those in sight. */
  function layOut() {
    const width = stage.clientWidth;
    const pitch = Math.floor(clamp(width / columns.length, 70, 190));
    stage.style.setProperty("--pitch", `${pitch}px`);
    if (isFollowing && outbox.isEmpty) {
      const least = (selected + 1.3) * pitch - width;
      scroller.scrollLeft = clamp(scroller.scrollLeft, least, (selected - 1.3) * pitch);
      isFollowing = false;
    }
    const scroll = scroller.scrollLeft;
    const largest = Math.max(...columns.flatMap(({ grid }) => grid));
    const middleOf = (index) => (index + 0.5) * pitch - (index && scroll);
    inSight = columns
      .map((column) => ({ ...column, pitch, scroll, middle: middleOf(column.index) }))
      .filter(({ middle, index }) => !index || (middle > 0 && middle < width + pitch))
      .map((column) => ({ ...column, boxes: plates(column, column.middle, pitch, largest) }));
  }

  function draw() {
    pending = 0;
    if (!root.clientWidth || !design) return;
    const style = getComputedStyle(root);
    const look = { scale: 1, ink: style.color, font: style.fontFamily, paper: style.outlineColor };
    layOut();
    const frame = film.moment(inSight.map(({ index }) => index));
    const isCurrent = Boolean(design.key) && frame?.key === design.key;
    drawStacks(pens.stacks.begin(look), design, inSight, isCurrent ? frame : null, lit);
    // Until a new design has weights, the last one's plots stay, faded.
    root.classList.toggle("waiting", !isCurrent);
    if (isCurrent) {
      drawFit(pens.fit.begin(look), design, frame);
      drawHistory(pens.history.begin(look), design, frame);
      root.frames++;
      if (frame.isGliding) setTimeout(ask, GLIDE_PAUSE_MS);
    }
    const said = isCurrent ? frame.notes : [];
    keepChildren(notes, said.length, () => make("p")).forEach((p, i) => setText(p, said[i]));
    bars.tried.show(design, frame?.tried ?? [], look);
    const hasKeys = Boolean(track.querySelector(":focus-visible"));
    const [kind, text] = messageFor(
      { design, columns, inSight, selected, lit, hasKeys, isTyping: bars.line.hasFocus() },
      isCurrent && frame,
    );
    withAttributes(message, { class: `message ${kind}` });
    setText(message, text);
  }

  function light(pointed) {
    const isUsable = pointed && columns[pointed.column]?.reads;
    lit = isUsable ? { ...pointed, seen: cone(design, pointed) } : null;
    ask();
  }

  function moveLight(by) {
    const { grid } = columns[selected] ?? columns[0];
    const from = lit?.column === selected ? lit.cell : null;
    const flat =
      from &&
      clamp(from.reduce((at, place, axis) => at * grid[axis] + place) + by, 0, product(grid) - 1);
    const cell = grid.length > 1 ? [Math.floor(flat / grid[1]), flat % grid[1]] : [flat];
    light({ column: selected, plate: 0, cell: from ? cell : middleCell(grid) });
  }

  track.onkeydown = (event) => {
    const sideways = (by) => () =>
      event.shiftKey ? actions.move(by) : actions.select(selected + by);
    const step = (amount) => () => actions.editSelected({ kind: "step", amount });
    const action = {
      ArrowLeft: sideways(-1),
      ArrowRight: sideways(1),
      ArrowUp: step(1),
      ArrowDown: step(-1),
      Home: sideways(-Infinity),
      End: sideways(Infinity),
      Enter: actions.copy,
      Delete: actions.remove,
      Backspace: actions.remove,
      "[": () => moveLight(-1),
      "]": () => moveLight(1),
      Escape: () => light(null),
    }[event.key];
    if (!action || event.metaKey || (event.altKey && event.key.startsWith("Arrow"))) return;
    event.preventDefault();
    action();
  };
  root.onkeydown = (event) => {
    event.stopPropagation(); // Streamlit has keys of its own, and cannot see that this is typing
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (!["z", "y"].includes(key) || event.target.matches(".line input")) return;
    event.preventDefault();
    actions.edit({ kind: key === "y" || event.shiftKey ? "redo" : "undo" });
  };
  stage.onpointermove = stage.onpointerdown = (event) =>
    light(cellUnder(inSight ?? [], pens.stacks.locate(event)));
  stage.onpointerleave = ({ pointerType }) => pointerType !== "touch" && light(null);
  allowDragging(track, {
    layers: () => design.layers.length,
    drop(from, to) {
      selected = from;
      actions.move(to - from);
    },
  });
  // Play is outside, and must find every edit made.
  for (const kind of ["focusout", "pointerleave"])
    root.addEventListener(kind, () => outbox.flush());
  root.addEventListener("focusin", ask);
  root.addEventListener("focusout", ask);
  scroller.onscroll = root.ontransitionend = ask; // a change of theme is a transition
  new ResizeObserver(ask).observe(root);
  document.fonts.ready.then(ask);

  const film = new Film(root, ask);

  return {
    update(next) {
      if (!outbox.hear(next)) return;
      if (!bars) build(next);
      const isNew = next.line !== design?.line || `${next.grid}` !== `${design.grid}`;
      design = { ...next, windows: next.windows.map((text) => decode(text, Int32Array)) };
      columns = columnsOf(design);
      if (isNew) lit = null;
      if (isNew && design.fault && outbox.isEmpty)
        [selected, isFollowing] = [design.fault.layer, true];
      show();
    },
  };
}
