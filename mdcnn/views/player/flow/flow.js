// The flow: its parts put together, its clock, and what it tells the page.

const CELL_MS = [45, 450]; // the least and most that the sliding window rests on a cell
const CHANNEL_MS = 9000; // and what it aims to spend on a whole channel

/** As `mount`, for a payload of flow/__init__.py. Its `layer` is the picked cell's; the readout's
 *  is the last, and `play` slides the window. `onChange` is given { layer, cell, specimen, shift }. */
function mountFlow(element, payload, { scale = 1, height, onChange } = {}) {
  let scene, parts, view;
  let [showsSum, clock, frames, pending, resting] = [!payload.shift, null, 0, 0, 0];
  const root = make("div", "mdcnn-player flow");
  root.style.setProperty("--scale", scale);
  if (height) root.style.setProperty("--height", `${height}px`);
  element.append(root);

  const redraw = () => void (pending ||= requestAnimationFrame(draw));
  const act = {
    redraw,
    hasServer: Boolean(onChange),
    showsSum: () => showsSum || !scene.reach,
    isPlaying: () => Boolean(clock),
    settle() {
      clearTimeout(resting);
      resting = setTimeout(() => root.isConnected && onChange?.(scene.settings), REST_MS);
      redraw();
    },
    pin(pick) {
      [scene.pinned, scene.pointed, showsSum, clock] = [pick, undefined, true, null];
      act.settle();
    },
    slide(shift) {
      scene.slide(shift);
      [showsSum, clock] = [false, null];
      act.settle();
    },
    choose(specimen) {
      // A still's cells come from the server, and the input must not change before they do.
      if (scene.net.isStill) return onChange?.({ ...scene.settings, specimen: specimen + 1 });
      scene.choose(specimen);
      act.settle();
    },
  };

  function assemble() {
    scene = new Scene(payload);
    const { net } = scene;
    const pickScore = (channel) => act.pin({ layer: net.readout, channel, cell: 0 });
    parts = {
      shelf: shelf(scene, act),
      inlet: inlet(scene, act),
      columns: columns(scene, act),
      answer: answer(scene, "Answer", () => scene.cells.at(-1), !net.isStill && pickScore),
      closeup: net.isStill ? null : closeup(scene, act),
      sliding: scene.reach ? sliding(scene, act) : null,
    };
    const tab = (text, value) =>
      pressable("tab", () => (([showsSum, clock] = [value, null]), redraw()), text);
    view = {
      tabs: [tab("One cell’s sum", true), tab("Slide the input", false)],
      play: button("play", "Slide the window", "Slide the window over the layer before"),
      story: withAttributes(make("span", "story"), { "aria-live": "polite" }),
    };
    view.play.onclick = () => (clock ? pause() : play());
    const bar = make("div", "tabs", ...(scene.reach ? view.tabs : []), view.play, view.story);
    root.dataset.axes = scene.axes;
    root.replaceChildren(
      parts.shelf.element,
      make("div", "stream", parts.inlet.element, parts.columns.element, parts.answer.element),
      ...(net.isStill ? [] : [bar, parts.closeup.element]),
      ...(parts.sliding ? [parts.sliding.element] : []),
      make("p", "note", payload.note),
    );
  }

  function draw() {
    pending = 0;
    if (!root.clientWidth) return;
    if (clock) advance();
    const style = getComputedStyle(root);
    const look = { scale, ink: style.color, font: style.fontFamily };
    if (parts.closeup) parts.closeup.element.hidden = !act.showsSum();
    if (parts.sliding) parts.sliding.element.hidden = act.showsSum();
    if (!scene.net.isStill) describe();
    for (const part of Object.values(parts)) if (part && !part.element.hidden) part.draw(look);
    frames++;
  }

  function describe() {
    const { net, pick } = scene;
    const [seen, all] = [net.field(pick).size, scene.x.length];
    const sees = `sees ${seen < all ? `${whole(seen)} of the` : "all"} ${whole(all)} inputs`;
    const story = `${scene.name(pick)} ${sees}. ${pick.layer.caption || "Point at any other."}`;
    write(
      view.story,
      act.showsSum() ? story : "Drag the slider under the input, or along the curve.",
    );
    withAttributes(view.story, { "aria-live": clock || scene.pointed ? "off" : "polite" });
    view.tabs.forEach((tab, at) => withAttributes(tab, { "aria-pressed": showsSum === !at }));
    view.play.disabled = scene.pinned.layer.size === 1;
    view.play.hidden = !act.showsSum();
    withAttributes(view.play, { "aria-label": clock ? "Pause" : "Slide the window" });
    withAttributes(view.play.querySelector("path"), { d: ICONS[clock ? "pause" : "play"] });
  }

  function play() {
    const { layer, channel } = scene.pick;
    if (scene.net.isStill || layer.size === 1) return;
    act.pin({ layer, channel, cell: 0 });
    clearTimeout(resting);
    clock = { start: performance.now(), each: clamp(CHANNEL_MS / layer.size, ...CELL_MS) };
  }

  function advance() {
    const { layer } = scene.pinned;
    const cell = Math.floor((performance.now() - clock.start) / clock.each);
    scene.pinned = { ...scene.pinned, cell: Math.min(cell, layer.size - 1) };
    if (cell < layer.size && root.isConnected) redraw();
    else pause();
  }

  function go(number) {
    const layer = scene.net.layers[clamp(number, 1, scene.net.readout.number)];
    if (layer !== scene.pinned.layer) act.pin({ layer });
  }

  function pause(number = scene.pinned.layer.number) {
    clock = null;
    go(number);
    act.settle();
  }

  assemble();
  const stopWatching = watchLooks(root, redraw);
  draw();

  return (root.player = {
    element: root,
    go,
    play,
    pause,
    get layer() {
      return scene.pinned.layer.number;
    },
    get state() {
      return { ...scene.settings, own: scene.own };
    },
    get frames() {
      return frames;
    },
    /** The input, and then each layer's cells and the scores, as plain arrays. */
    get values() {
      return [scene.x, ...scene.cells.slice(1)].map((values) => [...values]);
    },
    /** Take another payload. If only its dense network or settings are new, a drawing stays. */
    update(next, jump = true) {
      const content = ({ model, examples, classes }) => JSON.stringify([model, examples, classes]);
      const isSame = content(next) === content(payload);
      payload = next;
      if (!isSame || jump) clock = clearTimeout(resting);
      if (isSame) scene.meet(next);
      else assemble();
      if (isSame && jump) scene.restore(next);
      redraw();
    },
    destroy() {
      clearTimeout(resting);
      cancelAnimationFrame(pending);
      stopWatching();
      root.remove();
    },
  });
}
