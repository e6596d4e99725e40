// Axes, and the error while training.

const FAINT = { size: 11, alpha: 0.72 };

/** The rows of a table of 64-bit numbers. */
function rowsOf(text, width) {
  const all = decode(text ?? "", Float64Array);
  return Array.from({ length: all.length / width }, (_, i) => [
    ...all.slice(i * width, (i + 1) * width),
  ]);
}

/** From the least to the greatest, and `margin` of that further each way. */
function extent(values, margin = 0, isLog = false) {
  const places = values.map((value) => (isLog ? Math.log10(Math.max(value, 1e-17)) : value));
  const [low, high] = [Math.min(...places), Math.max(...places)];
  const room =
    Math.max(margin * (high - low), isLog ? 0.2 : 0) || (high > low ? 0 : Math.abs(low) || 1);
  return { low: low - room, high: high + room, isLog };
}

function marks({ low, high, isLog, isShare, isWhole }, most) {
  if (isShare)
    return ticks(100 * low, 100 * high, most).map(([at, text]) => [at / 100, `${text}%`]);
  if (!isLog) return ticks(low, high, most).filter(([at]) => !isWhole || at % 1 === 0);
  const powers = ticks(low, high, Math.min(most, Math.max(high - low, 1))).filter(
    ([at]) => at % 1 === 0,
  );
  const values = powers.length > 1 ? powers.map(([at]) => 10 ** at) : [];
  if (!values.length)
    for (let power = Math.floor(low); power <= high; power++)
      values.push(...(high - low > 1.2 ? [1, 3] : [1, 2, 5]).map((digit) => digit * 10 ** power));
  const inside = values.filter((value) => Math.log10(value) >= low && Math.log10(value) <= high);
  if (inside.length < 2) return ticks(10 ** low, 10 ** high, 4);
  return inside.map((value) => [value, format(value, 2)]);
}

/** Draws them, with a title and a key of [name, colour] above. Gives the place of a point. */
function axes(pen, { x, y, title, across, key = [] }) {
  const levels = marks(y, (pen.height - 50) / 26);
  const left = 7 + Math.max(14, ...levels.map(([, text]) => pen.measure(text, 11)));
  const [right, top, bottom] = [pen.width - 10, 22, pen.height - 30];
  const share = (value, { low, high, isLog }) =>
    clamp(((isLog ? Math.log10(Math.max(value, 1e-17)) : value) - low) / (high - low), -0.02, 1.02);
  const place = ([a, b]) => [
    left + share(a, x) * (right - left),
    bottom - share(b, y) * (bottom - top),
  ];
  for (const [value, text] of levels) {
    const [, level] = place([1, value]);
    pen.box(left, level, right - left, 1, { colour: CONTEXT, alpha: 0.22 });
    pen.text(text, left - 5, level, { ...FAINT, align: "right" });
  }
  for (const [value, text] of marks(x, (right - left) / 55))
    pen.text(text, place([value, 1])[0], bottom + 10, { ...FAINT, align: "center" });
  pen.text(across, (left + right) / 2, bottom + 23, {
    ...FAINT,
    align: "center",
    room: right - left,
  });
  drawTitle(pen, title, key);
  return place;
}

function drawTitle(pen, title, key = []) {
  let right = pen.width - 2;
  for (const [name, colour] of key.toReversed()) {
    right -= pen.text(name, right, 8, { ...FAINT, align: "right" }) + 7;
    pen.dot(right, 8, 3.5, { colour });
    right -= 11;
  }
  pen.text(title, 0, 8, { weight: 600, room: right });
}

/** An axis for errors, which for classes are shares wrong. */
function errorAxis(errors, design) {
  if (!design.classes) return extent(errors, 0.08, true);
  return { low: 0, high: 1.08 * Math.max(...errors, 0.01), isShare: true };
}

function drawHistory(pen, design, frame) {
  const rows = rowsOf(frame.history, 3);
  const place = axes(pen, {
    x: { low: 0, high: Math.max(rows.at(-1)[0], 20), isWhole: true },
    y: errorAxis(
      rows.flatMap((row) => row.slice(1)),
      design,
    ),
    title: design.classes ? "Share wrong" : "Typical error (RMS)",
    across: "step",
    key: [
      ["training", CONTEXT],
      ["test", ERROR],
    ],
  });
  pen.line(
    rows.map(([step, error]) => place([step, error])),
    { colour: CONTEXT, width: 4, alpha: 0.6 },
  );
  pen.line(
    rows.map(([step, , error]) => place([step, error])),
    { colour: ERROR, width: 1.6 },
  );
  pen.dot(...place(frame.best), 3.5, { colour: ERROR });
}
