// The pad: a signal or an image, to look at and to draw on.

const LIFTED_MS = 700; // after which a drawing is taken to be finished

function pad(scene, act) {
  const pen = canvasFor("pad", { role: "img", "aria-label": "The input" });
  let box, last, lifted;
  pen.canvas.onpointerdown = pen.canvas.onpointermove = (event) => {
    if (scene.net.isStill) return;
    if (event.type === "pointerdown") pen.canvas.setPointerCapture(event.pointerId);
    if (!pen.canvas.hasPointerCapture(event.pointerId)) return;
    const [x, y] = pen.locate(event);
    const here = [(x - box.x) / box.width, (y - box.y) / box.height];
    scene.edit((values) => (scene.axes === 2 ? paint : bend)(scene, values, last ?? here, here));
    if (scene.axes === 2) scene.strokes?.push([last ?? here, here]);
    last = here;
    clearTimeout(lifted);
    act.redraw();
  };
  pen.canvas.onlostpointercapture = () => {
    last = undefined;
    lifted = setTimeout(() => (shrink(scene), act.redraw()), LIFTED_MS);
    act.settle();
  };
  pen.canvas.classList.toggle("drawable", !scene.net.isStill);
  return {
    element: pen.canvas,
    draw(look) {
      const room = wholeOf(pen.begin(look));
      box = scene.axes === 2 ? fitted(room, aspectOf(scene, scene.net.layers[0])) : room;
      drawInput(pen, scene, scene.x, box, scene.brush);
      const isBlank = scene.x.every((value) => value === scene.brush.background);
      if (isBlank || (last && scene.strokes)) guide(pen, scene, box, isBlank);
      else if (!last && act.showsSum()) light(pen, litInputs(scene), scene.grid, box);
    },
  };
}

function light(pen, field, grid, box) {
  if (!field.size) return;
  const marks = Array.from({ length: grid[0] * grid[1] }, (_, cell) => field.has(cell));
  drawPixels(pen, marks, grid, box, (lit) => pixel(rgb(CONTEXT), lit ? 90 : 0));
  // A picture may be black or white in either theme, so the frame is both.
  for (const [colour, width] of [["#000", 4], ["#fff", 2]])
    frame(pen, around([...field], grid, box), { colour, width });
}

/** The dashes show how large the examples are, since size matters to a network. */
function guide(pen, { axes, brush }, box, isBlank) {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / (axes === 2 ? 2 : 8)];
  if (isBlank) pen.text("Draw here", x, y, { size: 14, align: "center", colour: CONTEXT });
  if (axes !== 2) return;
  const [width, height] = [brush.extent * box.width, brush.extent * box.height];
  frame(
    pen,
    { x: x - width / 2, y: y - height / 2, width, height },
    { colour: CONTEXT, dash: [3, 5] },
  );
}

/** A drawing that is larger than any example is drawn again inside the dashes. */
function shrink(scene) {
  const { strokes, brush, grid } = scene;
  if (!strokes?.length || scene.shift) return;
  const ends = [0, 1].map((axis) => {
    const places = strokes.map(([, to]) => to[axis]);
    return [Math.min(...places), Math.max(...places)];
  });
  const room = brush.extent - (2 * brush.radius) / Math.max(...grid);
  const ratio = room / Math.max(...ends.map(([low, high]) => high - low));
  if (ratio > 0.9 || ratio < 0.3) return; // near enough, or the examples are mere specks
  // Its centre of mass goes to the middle, as a digit's does, if the pad's edges allow.
  const lengths = strokes.map(([from, to]) => Math.hypot(to[0] - from[0], to[1] - from[1]));
  const reach = (0.5 - brush.radius / Math.min(...grid)) / ratio;
  const centre = ends.map(([low, high], axis) => {
    const middles = strokes.map(([from, to]) => (from[axis] + to[axis]) / 2);
    return clamp(dot(middles, lengths, 0) / total(lengths), high - reach, low + reach);
  });
  const moved = (point) => point.map((at, axis) => 0.5 + ratio * (at - centre[axis]));
  scene.clear();
  Object.assign(scene, { strokes: strokes.map((stroke) => stroke.map(moved)), isShrunk: true });
  scene.edit((values) => scene.strokes.forEach((stroke) => paint(scene, values, ...stroke)));
}

/** A stroke of the examples' own ink and thickness. Its ends are shares of the pad's sides. */
function paint({ grid: [rows, columns], brush }, values, from, to) {
  const [x, y] = [from[0] * columns, from[1] * rows];
  const [across, down] = [to[0] * columns - x, to[1] * rows - y];
  const strength = brush.ink - brush.background;
  values.forEach((value, cell) => {
    const [u, v] = [(cell % columns) + 0.5 - x, Math.floor(cell / columns) + 0.5 - y];
    const along = clamp((u * across + v * down) / (across ** 2 + down ** 2 || 1), 0, 1);
    const cover = Math.min(
      brush.radius + 0.5 - Math.hypot(u - along * across, v - along * down),
      1,
    );
    if (cover > Math.max((value - brush.background) / strength, 0))
      values[cell] = brush.background + cover * strength;
  });
}

/** The signal follows the pointer, between two places on the pad. */
function bend({ brush: { low, high } }, values, from, to) {
  const [first, last] = [from, to].map(([x]) =>
    clamp(Math.floor(x * values.length), 0, values.length - 1),
  );
  for (let cell = Math.min(first, last); cell <= Math.max(first, last); cell++) {
    const along = first === last ? 1 : (cell - first) / (last - first);
    values[cell] = high - (high - low) * clamp(from[1] + along * (to[1] - from[1]), 0, 1);
  }
}
