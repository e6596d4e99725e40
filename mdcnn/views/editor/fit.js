// The network's outputs beside what they should be. See probe.py for the kinds.

const HEIGHT_COLOURS = HEIGHTS.map(rgb);

const numbersOf = (text) => [...decode(text ?? "", Float64Array)];

function drawFittedCurve(pen, design, fit, outputs) {
  const [target, samples] = [rowsOf(fit.target, 2), rowsOf(fit.samples, 2)];
  const places = numbersOf(fit.places);
  const place = axes(pen, {
    x: extent(places),
    y: extent(
      [...target, ...samples].map(([, y]) => y),
      0.12,
    ),
    title: fit.up || "Output",
    across: fit.across,
    key: [
      [target.length ? "target" : "samples", TARGET],
      ["network", NETWORK],
    ],
  });
  pen.line(target.map(place), { colour: TARGET, width: samples.length ? 3 : 6, alpha: 0.45 });
  for (const sample of samples) pen.dot(...place(sample), 2.2, { colour: TARGET, alpha: 0.85 });
  pen.line(
    places.map((at, i) => place([at, outputs[i]])),
    { colour: NETWORK, width: 2 },
  );
}

function drawMaps(pen, design, fit, outputs) {
  const [target, samples] = [numbersOf(fit.target), rowsOf(fit.samples, 3)];
  const heights = target.length ? target : samples.map((row) => row[2]);
  const { low, high } = extent(design.classes ? [0, design.classes.length - 1] : heights);
  function colour(value) {
    const at = clamp((value - low) / (high - low), 0, 0.9999) * (HEIGHT_COLOURS.length - 1);
    const [under, over] = HEIGHT_COLOURS.slice(Math.floor(at));
    return under.map((part, i) => part + (at % 1) * (over[i] - part));
  }
  const maps = [
    ["Target", target],
    ["Network", outputs],
  ].filter(([, values]) => values.length);
  const size = Math.min((pen.width - 8) / maps.length, pen.height - 50);
  const top = 18 + Math.max(pen.height - 56 - size, 0) / 2;
  maps.forEach(([name, values], i) => {
    const left = pen.width / 2 + (i - maps.length / 2) * (size + 8) + 4;
    const opacity = design.classes ? 110 : 255;
    const picture = bitmap(name, fit.side, fit.side, (data) =>
      values.forEach((value, at) => data.set([...colour(value), opacity], 4 * at)),
    );
    Object.assign(pen.context, { globalAlpha: 1, imageSmoothingEnabled: true });
    pen.context.drawImage(picture, left, top, size, size);
    pen.text(target.length ? name : "Network and samples", left, top - 10, { weight: 600 });
    for (const [x, y, value] of values === outputs ? samples : []) {
      const point = [left + ((1 + x) * size) / 2, top + ((1 - y) * size) / 2];
      pen.dot(...point, 3, { colour: "#fff", alpha: 0.8 });
      pen.dot(...point, 2.3, { colour: `rgb(${colour(value)})` });
    }
  });
  const style = { ...FAINT, align: "center", room: pen.width };
  const rest = fit.isSlice ? "; other inputs at their centres" : "";
  const scale = `From ${format(low, 2)} (purple) to ${format(high, 2)} (yellow)`;
  pen.text(`${fit.across} across, ${fit.up} up${rest}`, pen.width / 2, top + size + 11, style);
  pen.text(
    design.classes ? "A colour for each class" : scale,
    pen.width / 2,
    top + size + 25,
    style,
  );
}

function drawAgainstActual(pen, design, fit, outputs) {
  const actual = numbersOf(fit.actual);
  const range = extent(actual, 0.08);
  const [title, across] = [`Predicted ${fit.outcome}`, `actual ${fit.outcome}, on test rows`];
  const place = axes(pen, { x: range, y: range, title, across });
  const diagonal = [range.low, range.high].map((end) => place([end, end]));
  pen.line(diagonal, { colour: TARGET, width: 4, alpha: 0.45 });
  actual.forEach((y, i) => pen.dot(...place([y, outputs[i]]), 2.4, { colour: NETWORK, alpha: 0.65 }));
}

/** For classes on no grid: a mark for each test row, class by class. */
function drawTally(pen, design, fit, outputs) {
  const actual = numbersOf(fit.actual);
  const classes = [...new Set(actual)].slice(0, 12);
  const [left, step] = [0.3 * pen.width, Math.min((pen.height - 40) / classes.length, 30)];
  const rowsIn = (label) => outputs.filter((_, i) => actual[i] === label);
  const wide = Math.min((pen.width - left) / Math.max(...classes.map((c) => rowsIn(c).length)), 14);
  drawTitle(pen, "Some test rows", [
    ["right", NETWORK],
    ["wrong", ERROR],
  ]);
  classes.forEach((label, row) => {
    const y = 22 + row * step;
    pen.text(design.classes[label], left - 6, y + step / 2, { align: "right", room: left - 6 });
    rowsIn(label).forEach((given, i) => {
      const [colour, high] = given === label ? [NETWORK, step - 4] : [ERROR, (step - 4) / 2];
      pen.box(left + i * wide, y + (step - high) / 2, 0.85 * wide, high, { colour, radius: 0 });
    });
  });
  const style = { ...FAINT, align: "center" };
  pen.text(
    "A mark for each row, beside its true class",
    pen.width / 2,
    32 + classes.length * step,
    style,
  );
}

function drawExamples(pen, design, fit, outputs) {
  const actual = numbersOf(fit.actual);
  const picture = new Picture(
    { shape: [actual.length, ...fit.grid], bytes: fit.pictures },
    "examples",
  );
  const [wide, high] = [pen.width / 4, (pen.height - 22) / 2];
  const size = Math.min(wide - 6, high - 34);
  drawTitle(pen, "Its answers for some test rows");
  actual.forEach((label, i) => {
    const [middle, y] = [((i % 4) + 0.5) * wide, 22 + Math.floor(i / 4) * high];
    const box = [middle - size / 2, y, size, size];
    const isRight = outputs[i] === label;
    const style = { align: "center", room: wide - 2 };
    pen.box(...box, { colour: CONTEXT, alpha: 0.14, radius: 2 });
    picture.show(pen, i, box);
    const answer = `${isRight ? "✓" : "✗"} ${design.classes[outputs[i]]}`;
    pen.text(answer, middle, y + size + 10, {
      ...style,
      weight: 600,
      colour: isRight ? NETWORK : ERROR,
    });
    if (!isRight)
      pen.text(`is ${design.classes[label]}`, middle, y + size + 23, { ...FAINT, ...style });
  });
}

function drawFit(pen, design, frame) {
  const rows = design.classes ? drawTally : drawAgainstActual;
  const draw = { curve: drawFittedCurve, map: drawMaps, rows, examples: drawExamples };
  draw[frame.fit.kind](pen, design, frame.fit, frame.outputs);
}
