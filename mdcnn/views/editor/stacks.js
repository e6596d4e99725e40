// The drawing: a stack of channels in each column, and the windows between them.
// Column 0 is the input, and the last is the readout. A cell has a place on each axis of its grid.

const BAND = { top: 46, height: 140 }; // of the stacks, under the columns' heads
const MOST_PLATES = 16;
const MOST_UNITS = 12;

const product = (numbers) => numbers.reduce((all, each) => all * each, 1);

/** Where each drawn channel lies, from back to front, as [x, y, width, height]. */
function plates({ channels, grid }, middle, pitch, largest) {
  const { top, height } = BAND;
  const spread = (count, place) =>
    Array.from({ length: count }, (_, i) => place(i - (count - 1) / 2));
  if (product(grid) === 1) {
    const count = Math.min(channels, MOST_UNITS);
    const step = Math.min(height / count, 24);
    const size = 0.8 * step;
    return spread(count, (i) => [
      middle - size / 2,
      top + (height - size) / 2 + i * step,
      size,
      size,
    ]);
  }
  const count = Math.min(channels, MOST_PLATES);
  const gaps = Math.max(count - 1, 1);
  let [wide, high, across, down] = [];
  if (grid.length === 1) {
    const room = Math.min(pitch - 26, 96);
    across = Math.min(room / count, 14);
    wide = Math.max(across - 1.5, Math.min(7, 2 * across));
    down = Math.min(26 / gaps, 5);
    high = Math.max(Math.min(height - 28, 24 * largest) * (grid[0] / largest) ** 0.7, 14);
  } else {
    const [most, side] = [Math.min(pitch - 22, 104), Math.max(...grid)];
    const size = Math.max((count > 1 ? 0.82 * most : most) * (side / largest) ** 0.6, 12);
    [high, wide] = grid.map((cells) => Math.max((size * cells) / side, 5));
    across = Math.min(Math.max(most - wide, 8) / gaps, 5);
    down = Math.min(Math.min(height - high, 0.7 * most) / gaps, 7);
  }
  const [x, y] = [middle - wide / 2, top + (height - high) / 2];
  return spread(count, (i) => [x + i * across, y + i * down, wide, high]);
}

/** The part of a plate that holds a span of cells, [first, last], on each axis. */
function patch([x, y, width, height], grid, spans) {
  const part = (start, length, axis) => {
    if (axis >= grid.length) return [start, length];
    const [first, last] = spans[axis];
    const size = Math.max((length * (last + 1 - first)) / grid[axis], 2);
    return [start + (length * (first + last + 1)) / 2 / grid[axis] - size / 2, size];
  };
  const [[top, high], [left, wide]] = [part(y, height, 0), part(x, width, 1)];
  return [left, top, wide, high];
}

/** The cell under a point, as { column, plate, cell }. A near miss counts, since plates are thin. */
function cellUnder(columns, [x, y]) {
  for (const slack of [0, 6])
    for (const { index, boxes, grid, pitch, isReadout } of columns) {
      const holds = ([left, top, width, height]) =>
        x >= left - slack &&
        x <= left + width + slack &&
        y >= top - slack &&
        y <= top + height + slack;
      const plate = boxes.findLastIndex(holds);
      if (plate < 0 || isReadout || (index && x < pitch)) continue;
      const [left, top, width, height] = boxes[plate];
      const shares = [(y - top) / height, (x - left) / width];
      const cell = grid.map((size, axis) => clamp(Math.floor(shares[axis] * size), 0, size - 1));
      return { column: index, plate, cell };
    }
}

/** For each column up to this cell's, the spans on each axis that it sees. Python made `windows`. */
function cone(design, { column, cell }) {
  const seen = [];
  seen[column] = cell.map((place) => [[place, place]]);
  for (let index = column; index > 0; index--)
    seen[index - 1] = design.layers[index - 1].reads.map((place, axis) => {
      const [ends, spans] = [design.windows[place], []];
      for (const [from, to] of seen[index][axis])
        for (let at = from; at <= to; at++) {
          const [first, last, open] = [ends[2 * at], ends[2 * at + 1], spans.at(-1)];
          if (open && first >= open[0] && first <= open[1] + 1) open[1] = Math.max(open[1], last);
          else if (last >= first) spans.push([first, last]);
        }
      return spans;
    });
  return seen;
}

const cellsIn = (spans) =>
  product(spans.map((axis) => axis.reduce((n, [a, b]) => n + b + 1 - a, 0)));
const outerSpans = (spans) => spans.map((axis) => [axis[0][0], axis.at(-1)[1]]);
const middleCell = (grid) => grid.map((size) => size >> 1);

function drawPlates(pen, column, moment, seen) {
  const { boxes, grid, isReadout } = column;
  const isRound = product(grid) === 1;
  boxes.forEach((box, channel) => {
    const radius = isRound ? box[2] / 2 : 0;
    pen.box(...box, { colour: pen.paper, radius });
    pen.box(...box, { colour: NETWORK, alpha: 0.08, radius });
    const level = isReadout ? (moment?.chances?.[channel] ?? 0.6) : moment?.cells?.first(channel);
    if (!isRound) moment?.cells?.paint(pen, channel, box);
    else if (level) pen.box(...box, { colour: NETWORK, alpha: level, radius });
    if (grid.length === 1 && box[3] / grid[0] >= 7)
      for (let cell = 1; cell < grid[0]; cell++)
        pen.box(box[0], box[1] + (cell * box[3]) / grid[0], box[2], 0.7, {
          colour: CONTEXT,
          radius: 0,
        });
    pen.box(...box, { colour: column.isBroken ? ERROR : NETWORK, width: 0.9, radius });
    if (!seen || (seen.plate ?? channel) !== channel) return;
    for (const down of seen.spans[0])
      for (const across of seen.spans[1] ?? [null])
        pen.box(...patch(box, grid, [down, across]), { alpha: 0.6, radius });
  });
  if (column.channels > boxes.length)
    pen.text("⋯", column.middle, BAND.top + BAND.height + 5, { align: "center", alpha: 0.6 });
}

/** The box round some cells of a column, on the side that faces the column before or after. */
function facing({ boxes, grid }, spans, isSource, plate) {
  if (product(grid) > 1)
    return patch(boxes.at(plate ?? (isSource || grid.length > 1 ? -1 : 0)), grid, spans);
  const [first, last] = [boxes[plate ?? 0], boxes.at(plate ?? -1)];
  return [first[0], first[1], first[2], last[1] + last[3] - first[1]];
}

function drawFan(pen, from, to, { colour, alpha, isOutlined }) {
  const [x0, x1] = [from[0] + from[2], to[0]];
  const edges = [0, 1].map((end) => [
    [x0, from[1] + end * from[3]],
    [x1, to[1] + end * to[3]],
  ]);
  const corners = [...edges[0], ...edges[1].toReversed()];
  pen.shape((c) => corners.forEach((point) => c.lineTo(...point)), { colour, alpha: alpha / 4 });
  for (const edge of edges) pen.line(edge, { colour, alpha, width: 0.8 });
  for (const [box, isDrawn] of [from, to].map((box, end) => [box, isOutlined[end]]))
    if (isDrawn) pen.box(...box, { width: 1.2, radius: 1 });
}

/** Between layers of units, each of which reads them all. */
function drawWires(pen, before, column, lit) {
  const isLit = (plate) =>
    lit?.seen[column.index] && (lit.column > column.index || lit.plate === plate);
  column.boxes.forEach(([x, y, , size], plate) => {
    const trace = (context) => {
      for (const [left, top, width, height] of before.boxes) {
        context.moveTo(left + width, top + height / 2);
        context.lineTo(x, y + size / 2);
      }
    };
    pen.shape(trace, {
      colour: isLit(plate) ? pen.ink : CONTEXT,
      alpha: isLit(plate) ? 0.8 : 0.4,
      width: 0.6,
    });
  });
}

/** Into `column`, from the one before: what the pointed cell sees there, or else a middle cell. */
function drawWindow(pen, design, before, column, lit) {
  if (!before.boxes.length || !column.boxes.length) return;
  if (product(before.grid) === 1 && product(column.grid) === 1)
    return drawWires(pen, before, column, lit);
  const everything = ({ grid }) => grid.map((size) => [0, size - 1]);
  let [from, to] = [everything(before), everything(column)];
  const isLit = Boolean(lit?.seen[column.index]);
  if (column.reads) {
    const layers = [column];
    const own = () => cone({ ...design, layers }, { column: 1, cell: middleCell(column.grid) });
    const spans = isLit ? lit.seen.slice(column.index - 1, column.index + 1) : own();
    if (!cellsIn(spans[0])) return;
    [from, to] = spans.map(outerSpans);
  }
  const plate = lit?.column === column.index ? lit.plate : undefined;
  const hasWindow = Boolean(column.taps && column.reads) && !lit;
  drawFan(pen, facing(before, from, true), facing(column, to, false, plate), {
    colour: isLit ? pen.ink : CONTEXT,
    alpha: isLit ? 0.95 : lit ? 0.25 : 0.7,
    isOutlined: [before, column].map(({ grid }) => hasWindow && product(grid) > 1),
  });
}

/** `columns` are those in sight, after the input, which stays while the others scroll under it. */
function drawStacks(pen, design, columns, frame, lit) {
  const draw = (column) => {
    const moment = column.isReadout ? frame : frame?.layers[column.index];
    const spans = lit?.seen[column.index];
    const plate = lit?.column === column.index ? lit.plate : undefined;
    drawPlates(pen, column, moment, spans && { spans, plate });
    if (column.isReadout) drawAnswer(pen, design, column, frame);
    else if (moment && (column.index || !frame.layers[1].tiles)) drawTiles(pen, column, moment);
  };
  const [input, ...rest] = columns;
  const isScrolled = input.scroll > 0;
  draw(input);
  pen.apart((context) => {
    context.beginPath();
    context.rect(isScrolled ? input.pitch : 0, 0, pen.width, pen.height);
    context.clip();
    rest.forEach(draw);
    rest.forEach((column, i) => {
      const before = columns[i];
      if (i || !isScrolled) drawWindow(pen, design, before, column, lit);
    });
  });
}
