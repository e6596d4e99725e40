// Each channel's live response, in a small picture under its stack. See frames.py.

const TILES = { top: BAND.top + BAND.height + 12, height: 72 };

const bitmaps = new Map(); // by owner, since making a canvas costs more than filling it

/** A canvas of this size, on which `paint(data)` has set each pixel's red, green, blue and alpha. */
function bitmap(owner, width, height, paint) {
  if (!bitmaps.has(owner))
    bitmaps.set(owner, new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }));
  const [context, pixels] = [bitmaps.get(owner), new ImageData(width, height)];
  const { canvas } = context;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  paint(pixels.data);
  context.putImageData(pixels, 0, 0);
  return canvas;
}

const between = (from, to, share) => from + share * (to - from);

/** Channels of bytes. A single axis runs down the page. */
class Picture {
  constructor({ shape: [count, rows, columns], bytes }, name) {
    Object.assign(this, { name, count, rows, columns: columns ?? 1, isFlat: !columns, bytes });
  }

  /** From 0 to 255. Most channels of a deep network are out of sight, and never unpacked. */
  get values() {
    return (this.unpacked ??= decode(this.bytes, Uint8Array));
  }

  /** On the way from an earlier picture, if that has the same shape. */
  after(earlier, share) {
    if (earlier?.values.length !== this.values.length) return this;
    const unpacked = this.values.map((value, i) => between(earlier.values[i], value, share));
    return Object.assign(Object.create(this), { unpacked, atlas: null });
  }

  channel(index) {
    const size = this.rows * this.columns;
    return this.values.subarray(index * size, (index + 1) * size);
  }

  first(index) {
    return this.channel(index)[0] / 255;
  }

  paint(pen, index, box) {
    if (index >= this.count) return;
    const { rows, columns, values } = this;
    this.atlas ??= bitmap(this.name, columns, rows * this.count, (data) => {
      new Uint32Array(data.buffer).fill(new Uint32Array(Uint8Array.of(...rgb(NETWORK), 0).buffer)[0]);
      values.forEach((value, i) => (data[4 * i + 3] = value));
    });
    Object.assign(pen.context, { globalAlpha: 1, imageSmoothingEnabled: false });
    pen.context.drawImage(this.atlas, 0, index * rows, columns, rows, ...box);
  }

  /** As a curve from left to right. */
  trace(pen, index, [x, y, width, height], colour = NETWORK) {
    const values = this.channel(index);
    const points = Array.from(values, (value, i) => [
      x + (width * i) / (values.length - 1),
      y + height - 1.5 - ((height - 3) * value) / 255,
    ]);
    const area = [[x, y + height], ...points, [x + width, y + height]];
    pen.shape((c) => area.forEach((point) => c.lineTo(...point)), { colour, alpha: 0.22 });
    pen.line(points, { colour, width: 1.2 });
  }

  show(pen, index, box) {
    if (this.rows * this.columns === 1) pen.box(...box, { colour: NETWORK, alpha: this.first(index) });
    else if (this.isFlat) this.trace(pen, index, box);
    else this.paint(pen, index, box);
  }
}

function drawTiles(pen, { middle, pitch }, { cells, tiles, dead }) {
  const picture = tiles ?? cells;
  const room = Math.min(pitch - 10, 124);
  const sizeIn = (across) =>
    Math.min(room / across, TILES.height / Math.ceil(picture.count / across), 60);
  const across = [1, 2, 3, 4, 6].reduce((best, n) => (sizeIn(n) > sizeIn(best) ? n : best));
  const [size, down] = [sizeIn(across), Math.ceil(picture.count / across)];
  const wide = picture.isFlat ? Math.min(room / across, 1.6 * size) : size;
  for (let channel = 0; channel < picture.count; channel++) {
    const x = middle + ((channel % across) - across / 2) * wide + 1;
    const y = TILES.top + TILES.height / 2 + (Math.floor(channel / across) - down / 2) * size + 1;
    const box = [x, y, wide - 2, size - 2];
    pen.box(...box, { colour: CONTEXT, alpha: 0.14, radius: 2 });
    if (!dead?.includes(channel)) picture.show(pen, channel, box);
    else pen.text("0", x + box[2] / 2, y + size / 2, { size: 10, align: "center", alpha: 0.5 });
  }
}

/** Under the readout: the class that it gives the example, and how sure it is. */
function drawAnswer(pen, design, { middle, pitch }, frame) {
  if (!frame?.chances) return;
  const sure = Math.max(...frame.chances);
  const [y, style] = [TILES.top + TILES.height / 2, { align: "center", room: pitch - 6 }];
  const name = design.classes[frame.chances.indexOf(sure)];
  pen.text(name, middle, y - 9, { ...style, size: 16, weight: 600 });
  pen.text(`${Math.floor(100 * sure)}% sure`, middle, y + 10, { ...style, alpha: 0.75 });
}
