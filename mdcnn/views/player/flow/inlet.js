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
    scene.clear();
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
        const { x } = scene.examples[at];
        // So small a curve needs its whole height.
        const range =
          scene.axes === 1 ? { low: Math.min(...x), high: Math.max(...x) } : scene.brush;
        drawInput(pen.begin(look), scene, x, wholeOf(pen), range);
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
  const amount = make("span", "amount");
  const sliding = make("label", "slider", "Slide", slider, amount);
  sliding.hidden = !scene.reach;
  return {
    element: make(
      "div",
      "inlet",
      make("header", "", make("b", "", "Input"), note),
      body.element,
      sliding,
    ),
    draw(look) {
      const { example } = scene;
      const known = scene.classes ? `an example of “${example?.label}”` : `truly ${example?.label}`;
      const own = scene.strokes && scene.isShrunk ? "your own, shrunk to fit" : "your own";
      write(note, !example ? own : example.truth === null ? "made up" : known);
      slider.value = scene.shift;
      write(amount, `${scene.shift > 0 ? "+" : ""}${format(scene.shift)}`);
      body.draw(look);
    },
  };
}

/** The inputs that the picked cell sees. The readout sees them all, which needs no showing. */
function litInputs(scene) {
  const { net, pick } = scene;
  return net.isStill || pick.layer === net.readout ? new Set() : net.field(pick);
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
    const element = make(
      "label",
      "dial",
      withAttributes(make("span", "", name), { title: name }),
      shown,
      control,
    );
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
        element.classList.toggle(
          "seen",
          axes.some((axis) => field.has(axis)),
        );
      }
    },
  };
}
