// The forward pass, from the weights and tables that runnable.py sends.
// Layer 0 is the input, and the last is the readout. A layer's cells lie channel by channel.

class Net {
  /** `weights` are the model's own, unless they came among other numbers. */
  constructor(model, weights) {
    const input = { title: "Input", channels: 1, grid: model.grid };
    this.layers = [input, ...model.layers].map((layer, number) => ({
      ...layer,
      number,
      size: layer.grid[0] * layer.grid[1],
    }));
    [this.readout, this.isStill] = [this.layers.at(-1), Boolean(model.still)];
    if (this.isStill) return;
    [this.shift, this.scale] = [model.shift, model.scale].map((text) => decode(text, Float64Array));
    this.weights =
      weights ??
      new Float64Array(decode(model.weights, model.single ? Float32Array : Float64Array));
    this.tables = decode(model.tables, Int32Array);
  }

  /** Every layer's cells for the input x, which is in the user's units. */
  run(x) {
    const layers = this.layers.slice(1);
    if (this.isStill) return [x, ...layers.map((layer) => decode(layer.cells, Float64Array))];
    const cells = [x.map((value, i) => (value - this.shift[i]) / this.scale[i])];
    for (const layer of layers) {
      const out = new Float64Array(layer.channels * layer.size);
      const floor = layer === this.readout ? -Infinity : 0;
      for (let cell = 0, seen; cell < layer.size; cell++) {
        seen = this.window(layer, cell, cells, seen);
        for (let channel = 0; channel < layer.channels; channel++) {
          const sum = dot(seen, this.weights, layer.filters + channel * seen.length);
          out[channel * layer.size + cell] = Math.max(sum + this.bias(layer, channel, cell), floor);
        }
      }
      cells.push(out);
    }
    return cells;
  }

  before(layer) {
    return this.layers[layer.number - 1];
  }

  bias(layer, channel, cell) {
    return this.weights[layer.bias + (layer.sharedBias ? channel : channel * layer.size + cell)];
  }

  /** For each tap, the cell before that it reads, or -1 in the padding. */
  reads(layer, cell) {
    const taps = layer.taps[0] * layer.taps[1];
    return this.tables.subarray(layer.table + cell * taps, layer.table + (cell + 1) * taps);
  }

  /** What a cell's taps see, in each channel before in turn. */
  window(layer, cell, cells, into) {
    const { channels, size, number } = this.before(layer);
    const [reads, values] = [this.reads(layer, cell), cells[number]];
    const seen = into ?? new Float64Array(channels * reads.length);
    for (let source = 0, i = 0; source < channels; source++)
      if (layer.mean) seen[i++] = total(channelOf(values, source, size)) / size;
      else for (const read of reads) seen[i++] = read < 0 ? 0 : values[source * size + read];
    return seen;
  }

  /** A cell's window, filter and their sum of products, for each channel before. */
  terms({ layer, channel, cell }, cells) {
    const [seen, taps] = [this.window(layer, cell, cells), layer.taps[0] * layer.taps[1]];
    const filters = this.weights.subarray(layer.filters + channel * seen.length);
    return Array.from({ length: this.before(layer).channels }, (_, source) => {
      const [window, filter] = [seen, filters].map((all) => channelOf(all, source, taps));
      return { source, channel, window, filter, sum: dot(window, filter, 0) };
    });
  }

  /** The cells before that a cell reads. */
  sources(layer, cell) {
    if (layer.mean) return [...Array(this.before(layer).size).keys()];
    return [...this.reads(layer, cell)].filter((read) => read >= 0);
  }

  /** The inputs that a cell sees, whatever the weights. */
  field({ layer, cell }) {
    let seen = new Set([cell]);
    for (let at = layer; at.number; at = this.before(at))
      seen = new Set([...seen].flatMap((each) => this.sources(at, each)));
    return seen;
  }
}

function dot(values, weights, start) {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i] * weights[start + i];
  return sum;
}

const channelOf = (cells, channel, size) => cells.subarray(channel * size, (channel + 1) * size);
const total = (values) => values.reduce((sum, value) => sum + value, 0);

function largest(values) {
  let most = 0;
  for (let i = 0; i < values.length; i++) most = Math.max(most, Math.abs(values[i]));
  return most;
}

/** The place of the greatest value. */
function best(values) {
  let at = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[at]) at = i;
  return at;
}

function softmax(scores) {
  const most = scores[best(scores)];
  const raised = scores.map((score) => Math.exp(score - most));
  const sum = total(raised);
  return raised.map((value) => value / sum);
}

function percent(share) {
  return share > 0.995 ? ">99%" : share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}
