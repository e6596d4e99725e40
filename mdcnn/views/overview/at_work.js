// The network at work, in the editor's stacks. See at_work.py for the payload.

const [LEAST_PITCH, SCALE] = [64, 1.12];
const SWEEP = { wait: 900, lasts: 9000, pause: 30 }; // in milliseconds
const RESTING = 0.7; // the input's place along its path, from 0 to 1

/** A list's value at a place from 0 to 1, between its entries. */
function valueAt(values, place) {
  const at = place * (values.length - 1);
  return between(values[Math.floor(at)], values[Math.ceil(at)], at % 1);
}

/** A stack's cells when the input is at this place. */
function cellsAt({ cells }, place, name) {
  const [count, points, width] = cells.shape;
  cells.values ??= decode(cells.bytes, Uint8Array);
  const at = place * (points - 1);
  const unpacked = Uint8Array.from({ length: count * width }, (_, i) => {
    const [channel, cell] = [Math.floor(i / width), i % width];
    const read = (point) => cells.values[(channel * points + point) * width + cell];
    return between(read(Math.floor(at)), read(Math.ceil(at)), at % 1);
  });
  return Object.assign(new Picture({ shape: [count, width] }, name), { unpacked });
}

/** The input, as many layers as fit, evenly chosen, and the output. */
function columnsWithin(width, { input, layers, output }) {
  const count = clamp(Math.floor(width / LEAST_PITCH) - 2, 1, layers.length);
  const chosen = Array.from({ length: count }, (_, i) =>
    layers.at(Math.round((i * (layers.length - 1)) / Math.max(count - 1, 1))),
  );
  const all = [input, ...chosen, { channels: 1, grid: [1], isReadout: true, total: output }];
  const [pitch, largest] = [width / all.length, Math.max(...all.map(({ grid }) => grid[0]))];
  return all.map((column, index) => {
    const middle = (index + 0.5) * pitch;
    const channels = column.cells?.shape[0] ?? 1;
    const boxes = plates({ ...column, channels }, middle, Math.max(pitch, 70), largest);
    return { ...column, index, pitch, middle, boxes };
  });
}

/** A construction leaves most cells at 0, which would otherwise look like cells not drawn. */
function drawZeros(pen, { zeros, boxes, grid }) {
  for (const [channel, cell] of zeros) {
    const [x, y, width, height] = patch(boxes[channel], grid, [[cell, cell]]);
    if (width >= 9 && height >= 14)
      pen.text("0", x + width / 2, y + height / 2, { align: "center", size: 9.5, alpha: 0.45 });
  }
}

function drawFilter(pen, before, column) {
  if (!column.filter) return drawWindow(pen, {}, before, column, null);
  const spans = ({ grid: [size] }, [from, to]) => [
    [Math.floor(from * size + 1e-9), Math.ceil(to * size - 1e-9) - 1],
  ];
  const from = facing(before, spans(before, column.filter.from), true);
  const to = facing(column, spans(column, column.filter.to), false);
  drawFan(pen, from, to, { colour: NETWORK, alpha: 0.7, isOutlined: [false, false] });
}

/** Under a stack: its answer so far over the target, with a dot for the input on show. */
function drawTotal(pen, { middle, pitch, total }, { target, output }, place) {
  const [width, height] = [Math.min(pitch - 8, 84), 62];
  const [left, top] = [middle - width / 2, TILES.top + 4];
  const all = [...(target ?? []), ...output];
  const [low, span] = [Math.min(...all), Math.max(...all) - Math.min(...all) || 1];
  const point = (at, value) => [
    left + 5 + (width - 10) * at,
    top + height - 8 - (height - 16) * clamp((value - low) / span, -50, 50),
  ];
  const curve = (values) => values.map((value, i) => point(i / (values.length - 1), value));
  pen.box(left, top, width, height, { colour: CONTEXT, alpha: 0.1, radius: 6 });
  pen.apart((context) => {
    context.beginPath();
    context.rect(left, top, width, height);
    context.clip();
    if (target) pen.line(curve(target), { colour: TARGET, alpha: 0.6, width: 4.5 });
    pen.line(curve(total), { colour: NETWORK, width: 1.6 });
    pen.dot(...point(place, valueAt(total, place)), 2.8, {});
  });
}

function drawHead(pen, column, before, data, place) {
  const { middle, pitch, number, channels, isReadout } = column;
  const style = { align: "center", room: pitch - 2 };
  const nearest = (values) => format(values[Math.round(place * (values.length - 1))]);
  let [title, detail] = ["Input", `${data.name} = ${nearest(data.positions)}`];
  if (pen.measure(detail, 11.5) > style.room) detail = nearest(data.positions); // a long name
  if (isReadout) [title, detail] = ["Output", nearest(data.output)];
  if (number) {
    const hasRoom = pen.measure(`Layer ${whole(number)}`, 12.5, 600) < pitch - 6;
    const noun = (column.grid[0] > 1 ? "channel" : "unit") + (channels > 1 ? "s" : "");
    const isAsBefore = before.number && channels === before.channels;
    title = (hasRoom ? "Layer " : "") + whole(number);
    detail = isAsBefore ? "" : `${whole(channels)} ${noun}`;
  }
  pen.text(title, middle, 12, { ...style, size: 12.5, weight: 600 });
  pen.text(detail, middle, 29, { ...style, size: 11.5, alpha: 0.7 });
  if (number > (before?.number ?? 0) + 1)
    pen.text("⋯", middle - pitch / 2, BAND.top + 36, { align: "center", size: 14, alpha: 0.6 });
}

function drawAtWork(pen, data, place) {
  const columns = columnsWithin(pen.width, data);
  pen.context.textRendering = "geometricPrecision"; // scaled type loses its spaces otherwise
  for (const column of columns) {
    const { index, cells, tiles, total } = column;
    drawHead(pen, column, columns[index - 1], data, place);
    drawPlates(pen, column, cells && { cells: cellsAt(column, place, index) });
    if (cells) drawZeros(pen, column);
    if (index) drawFilter(pen, columns[index - 1], column);
    if (total) drawTotal(pen, column, data, place);
    if (tiles) drawTiles(pen, column, { tiles: new Picture(tiles) });
  }
  const lines = columns[1].total ? ["Answer", "so far"] : ["Channels’", "responses"];
  lines.forEach((line, i) =>
    pen.text(line, columns[0].middle, TILES.top + 28 + 15 * i, { align: "center", alpha: 0.7 }),
  );
}

/** Gives { update(data), sweep() }. The pointer moves the input. */
function mountAtWork(element) {
  const canvas = withAttributes(make("canvas"), {
    role: "img",
    "aria-label": "The network at work: an input, its layers as stacks of channels, and the output",
  });
  canvas.style.cssText = `display: block; width: 100%; height: ${SCALE * (TILES.top + TILES.height)}px; touch-action: pan-y;
    cursor: ew-resize; outline-color: var(--st-background-color); transition: color 1ms`;
  element.append(canvas);
  const pen = new Pen(canvas);
  let [data, timer, loading, pending] = [];
  let place = RESTING;

  function draw() {
    pending = 0;
    if (!canvas.clientWidth || !data) return;
    const { color: ink, fontFamily: font, outlineColor: paper } = getComputedStyle(canvas);
    drawAtWork(pen.begin({ scale: SCALE, ink, font, paper }), data, place);
  }
  const ask = () => (pending ||= requestAnimationFrame(draw));
  function stop() {
    loading?.disconnect();
    clearTimeout(timer);
  }

  canvas.onpointermove = canvas.onpointerdown = (event) => {
    stop();
    place = clamp(pen.locate(event)[0] / pen.width, 0, 1);
    ask();
  };
  watchLooks(canvas, ask);

  return {
    update(next) {
      data = next;
      ask();
    },
    /** Move the input to both ends and back, once, when the page has come to rest. Any touch
     *  ends it, so that no control waits on it. */
    sweep() {
      if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
      const phase = Math.asin(2 * RESTING - 1);
      const step = (start = performance.now()) => {
        stop();
        const done = Math.min((performance.now() - start) / SWEEP.lasts, 1);
        place = (1 + Math.sin(phase + 2 * Math.PI * done)) / 2;
        ask();
        if (done < 1 && canvas.isConnected) timer = setTimeout(step, SWEEP.pause, start);
      };
      const postpone = () => {
        clearTimeout(timer);
        timer = setTimeout(step, SWEEP.wait);
      };
      loading = new MutationObserver(postpone);
      loading.observe(document.body, { subtree: true, childList: true, attributes: true });
      postpone();
      for (const kind of ["keydown", "pointerdown", "input", "popstate"])
        addEventListener(kind, stop, { capture: true, once: true });
    },
  };
}
