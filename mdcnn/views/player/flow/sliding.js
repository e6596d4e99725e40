// The input slid sideways, past this network and a dense one of equal size.

const WORK_MS = 12; // of each frame, for the shifts that are not yet measured
const RACERS = [
  { name: "This network", colour: NETWORK },
  { name: "Dense network", colour: DENSE },
];

function sliding(scene, act) {
  const pen = canvasFor("shifts", {
    role: "img",
    "aria-label": "Each network’s answer at each shift",
  });
  const [finding, note] = [make("p", "finding"), make("p", "note")];
  const dense = answer(scene, RACERS[1].name, () => scene.scoresAt(scene.shift)[1]);
  const count = (2 * scene.reach) / scene.step + 1;
  const shifts = Array.from({ length: count }, (_, i) => i * scene.step - scene.reach);
  let edges;
  pen.canvas.onpointerdown = pen.canvas.onpointermove = (event) => {
    const share = (pen.locate(event)[0] - edges[0]) / (edges[1] - edges[0]);
    if (event.buttons) act.slide((2 * share - 1) * scene.reach);
  };
  return {
    element: make("div", "sliding", make("div", "words", finding, note), pen.canvas, dense.element),
    draw(look) {
      dense.element.hidden = !scene.rival;
      const due = performance.now() + WORK_MS;
      const [unshifted] = scene.scoresAt(0);
      for (const shift of shifts) if (performance.now() < due) scene.scoresAt(shift);
      if (scene.rival) dense.draw();
      const measured = shifts.filter((shift) => scene.slid.has(shift));
      const wanted = scene.classes && (scene.example?.truth ?? best(unshifted));
      const runs = scene
        .scoresAt(0)
        .map((_, net) => measured.map((shift) => scene.scoresAt(shift)[net]));
      edges = drawShifts(pen.begin(look), scene, measured, runs, wanted);
      write(note, scene.rivalNote);
      finding.classList.toggle("stale", measured.length < count);
      if (measured.length < count) act.redraw();
      else write(finding, shiftFinding(scene, runs, wanted));
    },
  };
}

/** `runs` holds each network's scores at each shift. */
function shiftFinding({ classes, reach }, runs, wanted) {
  const count = runs[0].length;
  const start = `Measured on this input at ${count} shifts, up to ${whole(reach)} each way: this network`;
  if (!classes) {
    const [ours, dense] = runs.map((run) =>
      format(Math.max(...run.map(([v]) => v)) - Math.min(...run.map(([v]) => v)), 2),
    );
    return `${start}’s output varies by ${ours}${dense ? `, and the dense one’s by ${dense}` : ""}.`;
  }
  const [ours, dense] = runs.map((run) => run.filter((scores) => best(scores) === wanted).length);
  const amount = (held) => `${held === count ? "all" : held || "none"} of them`;
  const said = `${start} answers “${classes[wanted]}” at ${amount(ours)}`;
  if (dense === undefined) return `${said}.`;
  if (dense === ours) return `${said}, and so does the dense one.`;
  return `${said}, and the dense one at ${amount(dense)}.${dense > ours ? " Here the dense one holds better." : ""}`;
}

/** Gives the plot's left and right edges. */
function drawShifts(pen, scene, shifts, runs, wanted) {
  const { classes, reach } = scene;
  const curves = runs.map((run) =>
    run.map((scores) => (classes ? softmax(scores)[wanted] : scores[0])),
  );
  let [low, high] = classes ? [0, 1] : [Math.min(...curves.flat()), Math.max(...curves.flat())];
  if (low === high) [low, high] = [low - 1, high + 1];
  const levels = classes
    ? [0, 0.5, 1].map((share) => [share, `${100 * share}%`])
    : ticks(low, high, 4);
  const left = 12 + Math.max(16, ...levels.map(([, text]) => pen.measure(text, 11)));
  const [right, top, bottom] = [pen.width - 12, pen.width < 420 ? 44 : 28, pen.height - 34];
  const across = (shift) => left + ((shift + reach) / (2 * reach)) * (right - left);
  const up = (value) => bottom - ((value - low) / (high - low)) * (bottom - top);
  const faint = { size: 11, alpha: 0.7 };
  pen.rules(levels, up, [left, right], { alpha: 0.25, gap: 8, type: faint });
  for (const [shift, text] of ticks(-reach, reach, Math.min(2 * reach, 8)))
    pen.text(text, across(shift), bottom + 12, { ...faint, align: "center" });
  pen.text("Cells slid to the right", (left + right) / 2, bottom + 27, {
    alpha: 0.8,
    align: "center",
  });
  pen.line(
    [
      [across(scene.shift), top - 5],
      [across(scene.shift), bottom],
    ],
    { alpha: 0.55, dash: [2, 4] },
  );

  const title = classes ? `Confidence in “${classes[wanted]}”` : scene.outcome;
  const taken = pen.text(title, 0, 9, {
    weight: 600,
    room: top > 28 ? pen.width : pen.width - 230,
  });
  let [x, y] = top > 28 ? [0, 26] : [taken + 16, 9];
  curves.forEach((curve, net) => {
    const { name, colour } = RACERS[net];
    const points = curve.map((value, i) => [across(shifts[i]), up(value)]);
    pen.line(points, { colour, width: 2.2, dash: net ? [5, 4] : [] });
    points.forEach((point, i) =>
      pen.dot(...point, shifts[i] === scene.shift ? 5 : 2.2, { colour }),
    );
    pen.dot(x + 4, y, 4, { colour });
    x += 24 + pen.text(name, x + 12, y);
  });
  return [left, right];
}
