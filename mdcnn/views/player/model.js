// A payload, unpacked. Layers count from 1, and 0 is the input; see payload.py for the fields.

function decode(text, Kind) {
  const bytes = atob(text);
  const buffer = new Uint8Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) buffer[i] = bytes.charCodeAt(i);
  return new Kind(buffer.buffer);
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const whole = new Intl.NumberFormat("en-US").format;

class Model {
  constructor(payload) {
    Object.assign(this, payload);
    this.numbers = decode(payload.numbers, Float64Array);
    this.curves = decode(payload.plot.curves, Float32Array);
    this.last = this.first + this.frames.length - 2;
    this.hasOffsets = this.frames.some((frame) => "offsets" in frame);
    this.net = payload.network && new Net(payload.network, this.numbers);
  }

  /** Run the network on x. A still has only the cells that it came with. */
  take(x) {
    this.x = x;
    this.cells = this.net?.run(x);
    this.output = this.cells?.at(-1)[0] ?? this.still.output;
    this.typical ??= this.typicalSize();
  }

  has(layer) {
    return layer >= this.first && layer <= this.last;
  }

  /** The drawn cells of a layer. Channels and cells are counted among those drawn, from 0. */
  at(number) {
    const frame = this.frames[number - this.first + 1];
    const [shape, { names }, { numbers }] = [this.shapes[frame.shape], this.input, this];
    const read = (field, c, p) =>
      field in frame ? this.numbers[frame[field] + c * shape.drawn + p] : 0;
    const place = (c, p) => numbers[shape.rows + c] * shape.width + numbers[shape.cells + p];
    const held = (c, p) => (this.net ? this.cells[number][place(c, p)] : read("values", c, p));
    return {
      ...shape,
      number,
      frame,
      read,
      position: (p) => this.numbers[shape.cells + p],
      kept: (p) => this.numbers[frame.keep + p],
      value(c, p, raw) {
        const offset = raw ? 0 : read("offsets", c, p);
        return tidy(held(c, p) - offset, offset);
      },
      label(c, p) {
        if (number === 0) return names[p];
        return shape.width > 1
          ? `${shape.names[c]}, cell ${whole(this.position(p) + 1)}`
          : shape.names[c];
      },
    };
  }

  /** Row 0 is the target, and then comes one for each layer. They hold shares of a range. */
  curve(row) {
    const count = this.plot.position.length;
    return this.curves.subarray(row * count, (row + 1) * count);
  }

  stage(layer) {
    return this.stages.find(([, first, last]) => first <= layer && layer <= last)?.[0];
  }

  filter(now, before, out, source) {
    const start = now.frame.filters + (out * before.names.length + source) * now.frame.tapCount;
    return this.numbers.subarray(start, start + now.frame.tapCount);
  }

  /** How a cell comes about: max(products + rest + bias, floor). Without `raw`, offsets are
   *  taken out of every part, so ReLU's floor is minus the cell's own offset. */
  arithmetic(now, before, c, p, raw) {
    const terms = [];
    const place = new Map();
    for (let q = 0; q < before.drawn; q++) place.set(before.position(q), q);
    let [carried, size] = [0, 0];
    before.names.forEach((_, channel) => {
      this.filter(now, before, c, channel).forEach((weight, k) => {
        const tap = this.numbers[now.frame.taps + k];
        const cell = place.get(now.kept(p) - tap);
        if (weight === 0 || cell === undefined) return;
        const value = before.value(channel, cell, raw);
        const offset = weight * before.read("offsets", channel, cell);
        carried += offset;
        size += Math.abs(offset);
        terms.push({ channel, cell, tap, weight, value, product: weight * value });
      });
    });
    const offset = now.read("offsets", c, p);
    let rest = 0;
    if ("carried" in now.frame) {
      // Only a sample of the layer before is drawn, and the others add what is missing.
      carried = now.read("carried", c, p);
      size += Math.abs(carried);
      const all = this.products(now, c, p);
      rest = tidy(all - (raw ? 0 : carried) - productsOf(terms), size + Math.abs(all));
    }
    const stored = now.read("bias", c, p);
    const bias = raw ? stored : tidy(stored + carried - offset, size + Math.abs(offset));
    const sum = productsOf(terms) + rest + bias;
    return {
      terms,
      rest,
      bias,
      sum,
      offset,
      adjusted: bias !== stored,
      floor: raw ? 0 : -offset,
      value: now.value(c, p, raw),
    };
  }

  /** The sum of all of a cell's products, with the offsets in. */
  products(now, c, p) {
    if (!this.net) return now.read("products", c, p);
    const [layer, channel] = [this.net.layers[now.number], this.numbers[now.rows + c]];
    const terms = this.net.terms({ layer, channel, cell: now.position(p) }, this.cells);
    return total(terms.map((term) => term.sum));
  }

  /** How the output comes about from the last layer: products + rest + constant. */
  readout(now, raw) {
    const { constant, cancelled } = now.frame;
    const terms = [];
    now.names.forEach((_, channel) => {
      for (let cell = 0; cell < now.drawn; cell++) {
        const [weight, value] = [now.read("readout", channel, cell), now.value(channel, cell, raw)];
        if (weight) terms.push({ channel, cell, weight, value, product: weight * value });
      }
    });
    const [bias, value] = [tidy(constant[+raw], cancelled), this.output];
    const isSample = now.names.length * now.drawn < now.channels * now.width;
    const rest = isSample ? tidy(value - bias - productsOf(terms), cancelled + Math.abs(value)) : 0;
    return { terms, rest, bias, adjusted: constant[+raw] !== constant[1], value };
  }

  /** The cell whose arithmetic says most about a layer, for when none is pointed at. */
  telling(now, before) {
    let best = { score: -1 };
    now.names.forEach((_, c) => {
      let p = now.drawn - 1;
      for (let q = p; q >= 0; q--) if (Math.abs(now.value(c, q)) > Math.abs(now.value(c, p))) p = q;
      const { terms, bias } = this.arithmetic(now, before, c, p, false);
      const size = Math.abs(now.value(c, p));
      const live = terms.filter((term) => term.product).length;
      const score =
        Math.min(live, 4) + 1.5 * (bias !== 0 && live > 0) + 0.2 * (size > 0) + 0.01 * terms.length;
      if (score > best.score) best = { score, c, p };
    });
    return best;
  }

  /** The median size of a cell that is not 0, which sets the strength of the colours. */
  typicalSize() {
    const sizes = [];
    const stride = Math.ceil(this.frames.length / 60);
    for (let number = this.first - 1; number <= this.last; number += stride) {
      const layer = this.at(number);
      for (let c = 0; c < layer.names.length; c++)
        for (let p = 0; p < layer.drawn; p++) sizes.push(Math.abs(layer.value(c, p)));
    }
    const sorted = Float64Array.from(sizes.filter(Boolean)).sort();
    return sorted[sorted.length >> 1] || 1;
  }
}

const productsOf = (terms) => terms.reduce((sum, term) => sum + term.product, 0);

/** What round-off leaves after numbers of this size have cancelled counts as 0. */
function tidy(value, size) {
  return Math.abs(value) > 1e-13 * Math.abs(size) ? value : 0;
}

function format(value, digits = 3) {
  const size = Math.abs(value);
  let text = String(+value.toPrecision(digits));
  if (size >= 1e7 || (size > 0 && size < 1e-4)) text = (+text).toExponential().replace("e+", "e");
  else if (size >= 10 ** digits) text = whole(Math.round(value));
  return text.replace(/^-/, "−");
}
