// Every channel of every layer, side by side, and the scores that they come to.

const LARGEST_TILE = 84;
const MOST_SCORES = 10;

function columns(scene, act) {
  const parts = scene.net.layers.slice(1, -1).map((layer) => column(scene, act, layer));
  const element = make("div", "channels", ...parts.map((part) => part.element));
  element.onscroll = act.redraw;
  let revealed;
  return {
    element,
    draw(look) {
      const picked = parts[scene.pinned.layer.number - 1]?.element;
      const isInView = ({ offsetLeft, offsetWidth }) =>
        offsetLeft + offsetWidth > element.scrollLeft &&
        offsetLeft < element.scrollLeft + element.clientWidth;
      if (picked && picked !== revealed && !isInView(picked))
        element.scrollLeft = picked.offsetLeft;
      revealed = picked;
      parts.filter((part) => isInView(part.element)).forEach((part) => part.draw(look));
    },
  };
}

function column(scene, act, layer) {
  const { net } = scene;
  const pen = canvasFor("tiles", { role: "img", "aria-label": `The channels of ${layer.title}` });
  const header = make("header", "", make("b", "", layer.title), make("small", "", layer.count));
  withAttributes(header, { title: layer.caption });
  const element = make("div", "column", header, pen.canvas, make("footer", "", layer.shape));
  element.style.setProperty("--channels", layer.channels);
  let boxes = [];
  if (!net.isStill) {
    picksWith(pen, scene, act, (place) => {
      const channel = boxes.findIndex((box) => holds(box, place));
      return channel < 0
        ? undefined
        : { layer, channel, cell: cellUnder(boxes[channel], layer.grid, place) };
    });
    pen.canvas.onkeydown = (event) => stepCell(scene, act, layer, event);
    // Reached by Tab, it shows at once which cell the keys will move.
    pen.canvas.onfocus = () =>
      pen.canvas.matches(":focus-visible") && scene.pinned.layer !== layer && act.pin({ layer });
    const label = `The cells of ${layer.title}. Arrow keys pick one, and with Shift a channel.`;
    withAttributes(pen.canvas, { tabindex: 0, role: "application", "aria-label": label });
  }

  function sized(share) {
    const room = {
      ...share,
      height: Math.min(share.height, LARGEST_TILE / (layer.size > 1 ? 1 : 3)),
    };
    if (scene.axes === 2 || layer.size === 1) return fitted(room, aspectOf(scene, layer));
    // Curves and strips take the whole width, and read best when far wider than tall.
    const height = Math.min(room.height, room.width / 2);
    return { width: room.width, height, worth: Math.min(room.width / 6, height) };
  }

  return {
    element,
    draw(look) {
      pen.begin(look);
      const room = { x: 2, y: 2, width: pen.width - 4, height: pen.height - 4 };
      boxes = tiled(
        layer.channels,
        room,
        layer.channels > 64 ? 1 : scene.axes === 2 ? 3 : 2,
        sized,
      );
      pen.kept(scene.cells, () => {
        const scale = scene.scale(layer);
        boxes.forEach((box, c) =>
          drawChannel(pen, scene, layer, scene.channel(layer, c), box, scale),
        );
      });
      if (net.isStill || !act.showsSum()) return;
      const { pick } = scene;
      if (pick.layer === layer) {
        frame(pen, boxes[pick.channel], { width: 1.5 });
        frame(pen, around([pick.cell], layer.grid, boxes[pick.channel]), { width: 2 });
      } else if (net.before(pick.layer) === layer) {
        const sources = net.sources(pick.layer, pick.cell);
        if (!sources.length) return;
        const { x, y, ...sides } = around(sources, layer.grid, { ...boxes[0], x: 0, y: 0 });
        for (const box of boxes)
          frame(pen, { x: box.x + x, y: box.y + y, ...sides }, { width: 1 });
      }
    },
  };
}

function stepCell(scene, act, layer, event) {
  if (!(event.key in MOVES) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  const [[down, across], [rows, columns]] = [MOVES[event.key], layer.grid];
  scene.pointed = undefined;
  if (scene.pinned.layer !== layer) return act.pin({ layer });
  const { channel, cell } = scene.pick;
  if (event.shiftKey || layer.size === 1 || (down && rows === 1))
    return act.pin({ layer, cell, channel: clamp(channel + down + across, 0, layer.channels - 1) });
  const row = clamp(Math.floor(cell / columns) + down, 0, rows - 1);
  act.pin({
    layer,
    channel,
    cell: row * columns + clamp((cell % columns) + across, 0, columns - 1),
  });
}

/** A network's answer, with a bar for each class or, among many, for the likeliest.
 *  With `onPick`, a class can be pressed to see its sum. */
function answer(scene, title, scoresOf, onPick) {
  const { classes } = scene;
  const verdict = make("small", "verdict");
  const lines = Array.from({ length: Math.min(classes?.length ?? 1, MOST_SCORES) }, () => {
    const [name, bar, value] = ["name", "bar", "value"].map((kind) => make("span", kind));
    const element = pressable("score", () => onPick(+element.dataset.output), name, bar, value);
    return { name, bar, value, element: Object.assign(element, { disabled: !onPick }) };
  });
  const list = make(
    "div",
    classes ? "scores" : "scores number",
    ...lines.map((line) => line.element),
  );
  return {
    element: make("div", "answer", make("header", "", make("b", "", title), verdict), list),
    draw() {
      const scores = scoresOf();
      const [shares, top, truth] = [softmax(scores), best(scores), scene.example?.truth ?? null];
      const order = [...scores.keys()];
      if (order.length > MOST_SCORES) order.sort((a, b) => scores[b] - scores[a]);
      const judged = truth === null ? "" : top === truth ? ", which is right" : ", which is wrong";
      write(verdict, classes ? `“${classes[top]}”${judged}` : scene.outcome);
      lines.forEach(({ name, bar, value, element }, place) => {
        const output = order[place];
        Object.assign(element.dataset, { output, value: scores[output] });
        write(name, classes?.[output] ?? "");
        write(value, classes ? percent(shares[output]) : format(scores[output], 4));
        bar.style.setProperty("--share", shares[output]);
        element.classList.toggle("top", output === top);
        const { pick } = scene;
        const isPicked =
          Boolean(onPick) && pick.layer === scene.net.readout && pick.channel === output;
        withAttributes(element, {
          "aria-pressed": isPicked,
          title: classes?.[output] ?? scene.outcome,
        });
      });
    },
  };
}
