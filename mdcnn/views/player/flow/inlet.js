// The input: examples to pick from, and a pad to draw on or a table's row to change.

function shelf(scene, act) {
  // A still holds the cells of one example, and only a server can give another's.
  const offered = [...scene.examples.keys()].filter(
    (at) => !scene.net.isStill || act.hasServer || at === scene.specimen,
  );
  const items = offered.map((at) => {
    const { label, truth } = scene.examples[at];
    const pen = scene.axes ? canvasFor(`thumb axes-${scene.axes}`, {}) : null;
    const element = pressable("example", () => act.choose(at), pen?.canvas ?? label);
    const name = truth === null ? "A made-up input" : `Example ${at + 1}: ${label}`;
    return { at, pen, element: withAttributes(element, { "aria-label": name, title: name }) };
  });
  const clear = () => {
    scene.edit((x) => x.fill(scene.brush.background));
    act.settle();
  };
  const canDraw = scene.axes && !scene.net.isStill;
  const row = make("div", "examples", ...items.map((item) => item.element));
  const start = canDraw ? [pressable("clear", clear, "Clear and draw"), "or pick"] : ["Examples"];
  return {
    element: make("div", "shelf", ...start, row),
    draw(look) {
      for (const { at, pen, element } of items) {
        withAttributes(element, { "aria-pressed": scene.examples[at] === scene.example });
        if (!pen || pen.drawnIn === look.ink) continue;
        drawInput(pen.begin(look), scene, scene.examples[at].x, wholeOf(pen));
        pen.drawnIn = look.ink;
      }
    },
  };
}

const wholeOf = ({ width, height }) => ({ x: 0, y: 0, width, height });

function inlet(scene, act) {
  const note = make("small");
  const body = scene.axes ? pad(scene, act) : row(scene, act);
  const slider = withAttributes(make("input"), {
    type: "range",
    min: -scene.reach,
    max: scene.reach,
    step: scene.step,
    "aria-label": "Slide the input sideways",
  });
  slider.oninput = () => act.slide(+slider.value);
  const sliding = make("label", "slider", "Slide", slider);
  sliding.hidden = !scene.reach;
  return {
    element: make("div", "inlet", make("header", "", make("b", "", "Input"), note), body.element, sliding),
    draw(look) {
      const { example } = scene;
      const known = `an example of ${scene.classes ? `“${example?.label}”` : example?.label}`;
      write(note, !example ? "your own" : example.truth === null ? "made up" : known);
      slider.value = scene.shift;
      body.draw(look);
    },
  };
}

/** The inputs that the picked cell sees. The readout sees them all, which needs no showing. */
function litInputs(scene) {
  const { net, pick } = scene;
  return net.isStill || pick.layer === net.readout ? new Set() : net.field(pick);
}

function pad(scene, act) {
  const pen = canvasFor("pad", { role: "img", "aria-label": "The input" });
  let box, last;
  pen.canvas.onpointerdown = pen.canvas.onpointermove = (event) => {
    if (scene.net.isStill) return;
    if (event.type === "pointerdown") pen.canvas.setPointerCapture(event.pointerId);
    if (!pen.canvas.hasPointerCapture(event.pointerId)) return;
    const [x, y] = pen.locate(event);
    const here = [(x - box.x) / box.width, (y - box.y) / box.height];
    scene.edit((values) => (scene.axes === 2 ? paint : bend)(scene, values, last ?? here, here));
    last = here;
    act.redraw();
  };
  pen.canvas.onlostpointercapture = () => {
    last = undefined;
    act.settle();
  };
  pen.canvas.classList.toggle("drawable", !scene.net.isStill);
  return {
    element: pen.canvas,
    draw(look) {
      const room = wholeOf(pen.begin(look));
      box = scene.axes === 2 ? fitted(room, aspectOf(scene, scene.net.layers[0])) : room;
      drawInput(pen, scene, scene.x, box);
      if (scene.x.every((value) => value === scene.brush.background)) invite(pen, scene, box);
      else if (!last && act.showsSum()) light(pen, litInputs(scene), scene.grid, box);
    },
  };
}

function light(pen, field, grid, box) {
  if (!field.size) return;
  const marks = Array.from({ length: grid[0] * grid[1] }, (_, cell) => field.has(cell));
  drawPixels(pen, marks, grid, box, (lit) => [...COOL, lit ? 80 : 0]);
  frame(pen, around([...field], grid, box), { colour: BLUE, width: 2 });
}

/** On an empty pad. The dashes show how large the examples are, since size matters to a network. */
function invite(pen, { axes, brush, grid }, box) {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / (axes === 2 ? 2 : 8)];
  pen.text("Draw here", x, y, { size: 14, align: "center", colour: GREY });
  if (axes !== 2) return;
  const share = Math.max(brush.extent[0] / grid[0], brush.extent[1] / grid[1]);
  const [width, height] = [share * box.width, share * box.height];
  frame(pen, { x: x - width / 2, y: y - height / 2, width, height }, { colour: GREY, dash: [3, 5] });
}

/** A stroke of the examples' own ink and thickness. Its ends are shares of the pad's sides. */
function paint({ grid: [rows, columns], brush }, values, from, to) {
  const [x, y] = [from[0] * columns, from[1] * rows];
  const [across, down] = [to[0] * columns - x, to[1] * rows - y];
  const strength = brush.ink - brush.background;
  values.forEach((value, cell) => {
    const [u, v] = [(cell % columns) + 0.5 - x, Math.floor(cell / columns) + 0.5 - y];
    const along = clamp((u * across + v * down) / (across ** 2 + down ** 2 || 1), 0, 1);
    const cover = Math.min(brush.radius + 0.5 - Math.hypot(u - along * across, v - along * down), 1);
    if (cover > Math.max((value - brush.background) / strength, 0))
      values[cell] = brush.background + cover * strength;
  });
}

/** The signal follows the pointer, between two places on the pad. */
function bend({ brush: { low, high } }, values, from, to) {
  const [first, last] = [from, to].map(([x]) => clamp(Math.floor(x * values.length), 0, values.length - 1));
  for (let cell = Math.min(first, last); cell <= Math.max(first, last); cell++) {
    const along = first === last ? 1 : (cell - first) / (last - first);
    values[cell] = high - (high - low) * clamp(from[1] + along * (to[1] - from[1]), 0, 1);
  }
}

/** A slider for each of a table's numbers, and a menu for each column of categories. */
function row(scene, act) {
  const dials = scene.dials.map(({ name, axes, categories, low, high }) => {
    const control = categories.length
      ? make("select", "", ...categories.map((text, at) => new Option(text, at)))
      : withAttributes(make("input"), { type: "range", min: low, max: high, step: "any" });
    withAttributes(control, { "aria-label": name }).disabled = scene.net.isStill;
    control.oninput = () => {
      const value = (at) => (categories.length ? +(at === +control.value) : +control.value);
      scene.edit((x) => axes.forEach((axis, at) => (x[axis] = value(at))));
      act.redraw();
    };
    const shown = make("span");
    const element = make("label", "dial", withAttributes(make("span", "", name), { title: name }), shown, control);
    return { axes, isMenu: categories.length > 0, control, shown, element };
  });
  return {
    element: make("div", "dials", ...dials.map((dial) => dial.element)),
    draw() {
      const field = litInputs(scene);
      for (const { axes, isMenu, control, shown, element } of dials) {
        const values = axes.map((axis) => scene.x[axis]);
        control.value = isMenu ? best(values) : values[0];
        write(shown, isMenu ? "" : format(values[0], 4));
        element.classList.toggle("seen", axes.some((axis) => field.has(axis)));
      }
    },
  };
}
