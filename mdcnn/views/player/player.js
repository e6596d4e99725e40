// The player: its controls, its clock and its pointer.

const REST_MS = 300; // of stillness before the page is told
const GLIDE_MS = 260;
const WHOLE_RUN_SECONDS = 16;
const SLOWEST = 1.4; // layers a second
// What each key does to the picked cell: so many down, and so many across.
const MOVES = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  Enter: [0, 0],
};

/**
 * Draw a player at the end of `element`, in that element's text colour and font.
 *
 * options.scale     enlarges type and lines; 1 by default
 * options.height    of the pictures, in CSS pixels
 * options.onChange  is given `state` when the visitor comes to rest. Only with it can the player
 *                   go beyond what the payload holds: it then waits for update().
 *
 * Gives { element, layer, state, frames, go(layer), move(place), play(), pause(),
 * update(payload, jump), destroy() }. `frames` counts the frames drawn, and a payload merged with
 * `state` opens where the visitor is.
 */
function mount(element, payload, { scale = 1, height, onChange } = {}) {
  if (payload.kind === "flow") return mountFlow(element, payload, { scale, height, onChange });
  let model = new Model(payload);
  let input = new Input(payload.input, payload);
  let { layer, raw } = payload;
  let [playing, speed, frames, pending, resting, steppedAt] = [false, 1, 0, 0, 0, -Infinity];
  let pointed, pinned, focus, grids, plotEdges, clock, taken;

  const view = build();
  const { root } = view;
  let branches = plantTree(view.tree, model.tree);
  const pens = {
    channels: new Pen(view.channels),
    curve: new Pen(view.curve),
    track: new Pen(view.track),
  };
  root.style.setProperty("--scale", scale);
  if (height) root.style.setProperty("--height", `${height}px`);
  element.append(root);

  const reach = () => (onChange ? [1, model.depth] : [model.first, model.last]);
  const ask = () => (pending ||= requestAnimationFrame(frame));

  const state = () => ({ layer, raw, moved: input.moved, places: [...input.places] });
  const canMove = () => Boolean(model.net || onChange);
  const isStale = () => !model.net && String(input.places) !== String(model.still.places);

  function tell(delay = REST_MS) {
    clearTimeout(resting);
    resting = setTimeout(() => root.isConnected && onChange?.(state()), delay);
  }

  function move(place) {
    if (!canMove()) return;
    input.move(place);
    taken = false;
    ask();
    tell();
  }

  function go(wanted) {
    const next = clamp(Math.round(wanted), ...reach());
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const unhurried = playing ? rate() < 3.5 : performance.now() - steppedAt > GLIDE_MS;
    if (next !== layer && next === model.depth) pinned = undefined; // to show the readout
    if (next !== layer)
      steppedAt = next === layer + 1 && unhurried && !calm ? performance.now() : -Infinity;
    layer = next;
    ask();
  }

  const rate = () => speed * Math.max(model.depth / WHOLE_RUN_SECONDS, SLOWEST);

  function play() {
    if (layer >= reach()[1]) go(reach()[0]);
    clearTimeout(resting);
    [playing, clock] = [true, { layer: layer + 0.5, time: performance.now() }];
    if (!model.has(layer)) tell(0);
    ask();
  }

  function pause(wanted = layer) {
    playing = false;
    go(wanted);
    tell();
  }

  function advance() {
    const time = performance.now();
    const seconds = Math.min(time - clock.time, 250) / 1000;
    clock.time = time;
    if (!root.isConnected) playing = false;
    if (!model.has(layer)) return; // its run of layers is on its way
    clock.layer = Math.min(clock.layer + seconds * rate(), model.last + 1);
    go(Math.floor(clock.layer));
    if (layer >= reach()[1]) pause();
    else if (!model.has(layer)) tell(0);
  }

  function frame() {
    pending = 0;
    if (playing) advance();
    const glide = Math.min((performance.now() - steppedAt) / GLIDE_MS, 1);
    draw(glide);
    if (playing || glide < 1) ask();
  }

  function draw(glide = 1) {
    if (!root.clientWidth) return;
    const style = getComputedStyle(root);
    const look = { scale, ink: style.color, font: style.fontFamily };
    for (const pen of Object.values(pens)) pen.begin(look);
    if (!taken) model.take(input.x);
    taken = true;
    const shown = clamp(layer, model.first, model.last);
    const [now, before] = [model.at(shown), model.at(shown - 1)];
    grids = layOut(pens.channels, now, before);
    const under = pointed && cellAt(grids[1], pointed);
    const held = pinned?.c < now.names.length && pinned.p < now.drawn ? pinned : null;
    focus = {
      ...(under ?? held ?? model.telling(now, before)),
      before: pointed && cellAt(grids[0], pointed),
    };
    const readout = "readout" in now.frame && !(under ?? held ?? focus.before);
    const sums = readout
      ? model.readout(now, raw)
      : model.arithmetic(now, before, focus.c, focus.p, raw);
    drawChannels(pens.channels, model, grids, { raw, focus, sums, glide, readout });
    plotEdges = drawCurve(pens.curve, model, now, input.mark);
    drawTimeline(pens.track, model, layer);
    lightTree(view.tree, branches, model, layer);
    if (readout) view.sum.replaceChildren(...writeReadout(model, now, sums));
    else if (focus.before) view.sum.replaceChildren(...writeSource(model, before, focus.before, raw));
    else view.sum.replaceChildren(...writeArithmetic(model, now, before, focus, sums));
    describe(now);
    frames++;
  }

  function describe(now) {
    const place = `Layer ${whole(layer)} of ${whole(model.depth)}`;
    const part = model.last - model.first + 1 < model.depth;
    const run = `Layers ${whole(model.first)} to ${whole(model.last)} are ${onChange ? "loaded; others load when you reach them" : "included here"}. `;
    write(view.place, place);
    write(view.caption, model.has(layer) ? now.frame.caption : "Loading this part of the network…");
    write(
      view.note,
      (part ? run : "Point at a cell to see its sum. ") + model.texts[now.frame.dropped],
    );
    withAttributes(view.caption, { "aria-live": playing ? "off" : "polite" });
    const spoken = [place, model.stage(layer)].filter(Boolean).join(", ");
    withAttributes(view.track, {
      "aria-valuemax": model.depth,
      "aria-valuenow": layer,
      "aria-valuetext": spoken,
    });
    withAttributes(view.play, { "aria-label": playing ? "Pause" : "Play" });
    withAttributes(view.play.querySelector("path"), { d: ICONS[playing ? "pause" : "play"] });
    view.play.parentElement.hidden = model.depth === 1;
    view.raw.checked = raw;
    view.raw.parentElement.hidden = !model.hasOffsets;
    const choose = input.dials.length > 1 && canMove() && Boolean(onChange || !input.line);
    writeInput(view, input, isStale() ? null : model.output, { move: canMove(), choose });
    view.curve.classList.toggle("movable", canMove() && input.isOnLine);
    root.classList.toggle("waiting", !model.has(layer) || Boolean(input.line && !input.isOnLine));
    root.classList.toggle("stale", isStale());
  }

  view.play.onclick = () => (playing ? pause() : play());
  view.back.onclick = () => pause(layer - 1);
  view.on.onclick = () => pause(layer + 1);
  view.tree.onclick = ({ target }) => target.dataset.layer && pause(+target.dataset.layer);
  view.speed.onclick = () => {
    speed = { 1: 4, 4: 0.25, 0.25: 1 }[speed];
    view.speed.textContent = `${speed < 1 ? "¼" : speed}×`;
  };
  view.raw.onchange = () => {
    raw = view.raw.checked;
    ask();
    tell();
  };
  view.track.onpointerdown = view.track.onpointermove = (event) => {
    if (event.type === "pointerdown") view.track.setPointerCapture(event.pointerId);
    if (view.track.hasPointerCapture(event.pointerId))
      pause(layerAt(pens.track, model, pens.track.locate(event)[0]));
  };
  view.channels.onpointermove = view.channels.onpointerdown = (event) => {
    pointed = pens.channels.locate(event);
    if (event.type === "pointerdown") pinned = cellAt(grids[1], pointed);
    ask();
  };
  view.channels.onpointerleave = (event) => {
    if (event.pointerType !== "touch") pointed = undefined;
    ask();
  };
  view.channels.onkeydown = (event) => {
    if (!(event.key in MOVES) || event.altKey || event.ctrlKey || event.metaKey) return;
    const now = grids[1].layer;
    [pointed, pinned] = [undefined, cellBeside(grids[1], focus, MOVES[event.key])];
    write(view.spoken, `${now.label(pinned.c, pinned.p)}: ${format(now.value(pinned.c, pinned.p, raw))}`);
    draw();
    event.preventDefault();
    event.stopPropagation();
  };
  view.slider.oninput = () => move(input.stops[view.slider.value]);
  view.dials.onchange = () => {
    [input.moved, taken] = [+view.dials.value, false];
    ask();
    tell(0);
  };
  view.curve.onpointerdown = view.curve.onpointermove = (event) => {
    if (!view.curve.classList.contains("movable")) return;
    if (event.type === "pointerdown") view.curve.setPointerCapture(event.pointerId);
    const [left, right] = plotEdges;
    if (view.curve.hasPointerCapture(event.pointerId))
      move((2 * (pens.curve.locate(event)[0] - left)) / (right - left) - 1);
  };
  root.onkeydown = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key !== "Escape" && event.target.matches(".input *")) return event.stopPropagation();
    const stride = event.shiftKey ? 10 : 1;
    const steps = { ArrowLeft: -stride, ArrowRight: stride, Home: -Infinity, End: Infinity };
    if (event.key in steps) pause(layer + steps[event.key]);
    else if (event.key === "Escape") root.getRootNode().activeElement.blur();
    else if (event.key !== " ") return;
    else if (event.target.matches("button, input"))
      return event.stopPropagation(); // it presses that
    else view.play.click();
    event.preventDefault();
    event.stopPropagation();
  };
  const stopWatching = watchLooks(root, ask);
  draw();

  return (root.player = {
    element: root,
    go,
    move,
    play,
    pause,
    get layer() {
      return layer;
    },
    get state() {
      return state();
    },
    get frames() {
      return frames;
    },
    /** Take another payload. Unless told to jump to its layer, stay where the visitor is. */
    update(next, jump = true) {
      [model, input, taken] = [new Model(next), new Input(next.input, jump ? next : input), false];
      branches = plantTree(view.tree, model.tree);
      if (jump) {
        clearTimeout(resting);
        [playing, layer, raw] = [false, next.layer, next.raw];
      }
      layer = clamp(layer, ...reach());
      draw();
    },
    destroy() {
      clearTimeout(resting);
      cancelAnimationFrame(pending);
      stopWatching();
      root.remove();
    },
  });
}
