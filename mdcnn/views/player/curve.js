// The approximation so far, on axes that are fixed to the target.

const MARGIN = 0.16; // of the target's range, above and below it

function ticks(low, high, most) {
  const rough = (high - low) / most;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((times) => unit * times >= rough);
  const count = Math.floor(high / step) - Math.ceil(low / step) + 1;
  const digits = clamp(2 + Math.floor(Math.log10(Math.max(-low, high) / step)), 2, 15);
  return Array.from({ length: count > 0 && count < 20 ? count : 0 }, (_, i) => {
    const value = (Math.ceil(low / step) + i) * step;
    return [value, format(value, digits)];
  });
}

/** In a strip. One with more strokes than points is a band, since its samples would mislead. */
function drawZigzag(pen, shares, [left, right], [top, bottom], trace) {
  const travel = shares.reduce((sum, share, i) => sum + Math.abs(share - shares[i && i - 1]), 0);
  const isFine = travel > shares.length / 5 || shares.every((share) => share % 1 < 1e-6);
  const words = isFine ? "the zigzag, now too fine to draw" : "the zigzag";
  pen.text(words, left + 3, top - 7, { size: 11, alpha: 0.8 });
  if (isFine) pen.box(left, top, right - left, bottom - top, { colour: LIGHT_BLUE, alpha: 0.5 });
  else pen.line(trace((share) => bottom - share * (bottom - top)), { colour: LIGHT_BLUE, width: 1.2 });
}

/** A ring on the curve. If that is off the chart, an arrow at the edge points to it instead. */
function drawMarker(pen, [x, y], [top, bottom]) {
  if (y >= top && y <= bottom) return pen.dot(x, y, 5.5, { width: 2 });
  const [edge, inward] = y < top ? [top, 1] : [bottom, -1];
  const corners = [0, -5, 5].map((side) => [x + side, edge + (side ? 9 * inward : 0)]);
  pen.shape((c) => corners.forEach((corner) => c.lineTo(...corner)), {});
}

/** `mark` is the input's, if it lies on the curves. Gives the plot's left and right edges. */
function drawCurve(pen, model, layer, mark) {
  const { reading, firm, gap, zigzag } = layer.frame;
  const part = model.parts?.[layer.frame.part];
  const plot = { row: 0, ...model.plot, ...part };
  const [from, to] = [plot.position[0], plot.position.at(-1)];
  const levels = ticks(plot.low - MARGIN * plot.span, plot.low + (1 + MARGIN) * plot.span, 5);
  const left = 8 + Math.max(16, ...levels.map(([, text]) => pen.measure(text, 11)));
  const [right, top, floor] = [pen.width - 10, 42, pen.height - 34];
  const bottom = floor - (zigzag ? 0.3 * (floor - top) : 0);
  const across = (value) => left + ((value - from) / (to - from || 1)) * (right - left);
  const up = (share) =>
    bottom - ((clamp(share, -300, 300) + MARGIN) / (1 + 2 * MARGIN)) * (bottom - top);
  const level = (value) => up((value - plot.low) / plot.span);
  const faint = { size: 11, alpha: 0.7 };

  pen.rules(levels, level, [left, right], { alpha: 0.22, gap: 6, type: faint });
  for (const [value, text] of ticks(from, to, (right - left) / 65))
    pen.text(text, across(value), floor + 10, { ...faint, align: "center" });
  pen.text(plot.title, (left + right) / 2, floor + 26, {
    alpha: 0.8,
    align: "center",
    room: right - left,
  });

  const key = (y, name, value, style) => {
    if (plot.kind === "rows" && style.colour === NETWORK)
      pen.dot(left + 11, y, 3.5, { colour: NETWORK, alpha: style.alpha });
    else
      pen.line(
        [
          [left + 3, y],
          [left + 19, y],
        ],
        style,
      );
    const taken =
      value === undefined
        ? 0
        : pen.text(format(value, 4), right, y, { size: 13, weight: 600, align: "right" });
    pen.text(name, left + 28, y, { size: 13, room: right - left - 34 - taken });
  };
  const band = { colour: part || !model.plot.hasTarget ? CONTEXT : TARGET, alpha: 0.55, width: 7 };
  const stroke = { colour: NETWORK, width: 2.5, dash: reading === "none" ? [1, 5] : [] };
  const row = layer.number - model.first + 1;
  // A curve holds seven digits of its range, so less than that is 0.
  const read = (row) => tidy(plot.low + plot.span * model.curve(row)[mark.point], 2e6 * plot.span);
  const isFinal = model.net && (reading === "output" || reading === "none");
  key(9, plot.goal, mark ? (part ? read(plot.row) : mark.target) : undefined, band);
  const off = gap ? `, off by up to ${format(gap, 2)}` : "";
  const here = mark ? (isFinal ? model.output : read(row)) : undefined;
  key(27, model.readings[reading] + off, here, stroke);

  const trace = (row, height = up) =>
    Array.from(model.curve(row), (share, i) => [across(plot.position[i]), height(share)]);
  const ours = trace(row);
  if (part) pen.line(trace(plot.row), band);
  else pen.kept(model, () => pen.line(trace(0), band));
  if (zigzag) drawZigzag(pen, model.curve(zigzag), [left, right], [bottom + 16, floor], (h) => trace(zigzag, h));
  pen.apart((context) => {
    context.beginPath();
    context.rect(
      Math.round(left - 7),
      top,
      Math.round(right - left + 14),
      Math.round(bottom - top),
    );
    context.clip();
    if (plot.kind === "rows") {
      pen.text("↑ predicted, a dot for each row", left + 4, top + 8, faint);
      for (const [x, y] of ours) {
        const inside = clamp(y, top + 3, bottom - 3);
        pen.dot(x, inside, 3, { colour: NETWORK, alpha: inside === y ? 0.75 : 0.2 });
      }
      return;
    }
    pen.line(ours.slice(Math.max(firm - 1, 0)), { ...stroke, alpha: 0.4, width: 1.5 });
    pen.line(ours.slice(0, firm), stroke);
  });
  if (plot.kind === "rows" && reading === "output") {
    const y = clamp(level(model.output), top, bottom);
    pen.line([left, right].map((x) => [x, y]), { alpha: 0.55, dash: [2, 4] });
    pen.text("this input", right, y + 9, { ...faint, align: "right" });
  }
  if (mark) {
    const [x] = ours[mark.point];
    pen.line(
      [
        [x, top],
        [x, bottom],
      ],
      { alpha: 0.55, dash: [2, 4] },
    );
    const flip = x > right - 60;
    pen.text("this input", x + (flip ? -5 : 5), bottom - 8, {
      ...faint,
      align: flip ? "right" : "left",
    });
    drawMarker(pen, ours[mark.point], [top, bottom]);
  }
  return [left, right];
}
