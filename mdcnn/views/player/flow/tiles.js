// Cells as pictures. A box is { x, y, width, height }, and a grid is [rows, columns].

const [ABOVE, BELOW] = [NETWORK, NEGATIVE].map(rgb);
const OPACITIES = Uint8Array.from({ length: 256 }, (_, level) => 255 * (level / 255) ** 0.8);
const scratch = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

/** Red, green, blue and opacity, each from 0 to 255, as one number. */
const pixel = ([red, green, blue], opacity) => red | (green << 8) | (blue << 16) | (opacity << 24);

/** `colour` gives a value's `pixel`. */
function drawPixels(pen, values, [rows, columns], box, colour) {
  const { canvas } = scratch;
  if (canvas.width !== columns || canvas.height !== rows)
    [canvas.width, canvas.height] = [columns, rows];
  const image = scratch.createImageData(columns, rows);
  const pixels = new Int32Array(image.data.buffer);
  for (let i = 0; i < pixels.length; i++) pixels[i] = colour(values[i]);
  scratch.putImageData(image, 0, 0);
  // Enlarged cells stay crisp, and reduced ones are averaged rather than skipped.
  Object.assign(pen.context, { globalAlpha: pen.fade, imageSmoothingEnabled: box.width < columns });
  pen.context.drawImage(canvas, box.x, box.y, box.width, box.height);
}

function drawGround(pen, { x, y, width, height }) {
  pen.box(x, y, width, height, { colour: CONTEXT, alpha: 0.14, radius: 0 });
}

/** Blue is positive and purple negative; `scale` is the size that is drawn at full strength. */
function drawHeat(pen, values, grid, box, scale, strength = 1) {
  drawGround(pen, box);
  drawPixels(pen, values, grid, box, (value) => {
    const level = Math.min(Math.round((255 * Math.abs(value)) / (scale || 1)), 255);
    return pixel(value < 0 ? BELOW : ABOVE, strength * OPACITIES[level]);
  });
}

function drawTrace(pen, values, box, [low, high], style) {
  const level = (value) =>
    box.y + 1 + (box.height - 2) * clamp((high - value) / (high - low || 1), 0, 1);
  const points = Array.from(values, (value, i) => [
    box.x + ((i + 0.5) / values.length) * box.width,
    level(value),
  ]);
  const area = [[points[0][0], level(0)], ...points, [points.at(-1)[0], level(0)]];
  drawGround(pen, box);
  if (style.filled)
    pen.shape((c) => area.forEach((p) => c.lineTo(...p)), { ...style, width: 0, alpha: 0.35 });
  pen.line(points, style);
}

const isCurve = (scene, layer) => scene.axes === 1 && layer.size > 1;

/** One channel of a layer: a curve if the input is a signal, and else a picture. */
function drawChannel(pen, scene, layer, values, box, scale) {
  if (!isCurve(scene, layer)) return drawHeat(pen, values, layer.grid, box, scale);
  const low = values.some((value) => value < 0) ? -scale : 0;
  drawTrace(pen, values, box, [low, scale], { colour: NETWORK, width: 1.2, filled: true });
}

/** An input as the table holds it: a curve, or a picture from black to white. */
function drawInput(pen, scene, x, box, { low, high }) {
  if (scene.axes === 1)
    return drawTrace(pen, x, box, [low, high], { width: box.width > 80 ? 2 : 1 });
  drawPixels(pen, x, scene.net.layers[0].grid, box, (value) => {
    const grey = 255 * clamp((value - low) / (high - low), 0, 1);
    return pixel([grey, grey, grey], 255);
  });
}

/** The width of a layer's pictures over their height. */
function aspectOf(scene, layer) {
  return isCurve(scene, layer) ? 1.4 : clamp(layer.grid[1] / layer.grid[0], 1 / 4, 4);
}

/** The largest box of this aspect in the middle of `room`. */
function fitted(room, aspect) {
  const width = Math.min(room.width, room.height * aspect);
  const [x, y] = [room.x + (room.width - width) / 2, room.y + (room.height - width / aspect) / 2];
  return { x, y, width, height: width / aspect };
}

/** Boxes for `count` pictures, as large as `room` allows. `sized` makes one from its share. */
function tiled(count, room, gap, sized) {
  let found = { worth: -1 };
  for (let columns = 1; columns <= count; columns++) {
    const rows = Math.ceil(count / columns);
    const share = (length, parts) => Math.max((length + gap) / parts - gap, 1);
    const tile = sized({
      x: 0,
      y: 0,
      width: share(room.width, columns),
      height: share(room.height, rows),
    });
    const worth = tile.worth ?? tile.width * tile.height;
    if (worth > found.worth) found = { ...tile, worth, columns, rows };
  }
  const { width, height, columns, rows } = found;
  const left = room.x + (room.width + gap - columns * (width + gap)) / 2;
  const top = room.y + (room.height + gap - rows * (height + gap)) / 2;
  return Array.from({ length: count }, (_, i) => ({
    x: left + (i % columns) * (width + gap),
    y: top + Math.floor(i / columns) * (height + gap),
    width,
    height,
  }));
}

/** The least box, in a picture, that holds these cells. */
function around(cells, [rows, columns], box) {
  const ends = (places) => [Math.min(...places), Math.max(...places) + 1];
  const [top, bottom] = ends(cells.map((cell) => Math.floor(cell / columns)));
  const [left, right] = ends(cells.map((cell) => cell % columns));
  const [wide, tall] = [box.width / columns, box.height / rows];
  const [width, height] = [(right - left) * wide, (bottom - top) * tall];
  return { x: box.x + left * wide, y: box.y + top * tall, width, height };
}

function frame(pen, { x, y, width, height }, style) {
  pen.box(x, y, width, height, { width: 1.5, radius: 0, ...style });
}

const holds = (box, [x, y]) =>
  x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;

function cellUnder(box, [rows, columns], [x, y]) {
  const place = (at, length, count) => clamp(Math.floor((at / length) * count), 0, count - 1);
  return place(y - box.y, box.height, rows) * columns + place(x - box.x, box.width, columns);
}
