// What is on show: an input, what the networks make of it, and the picked cell.

const MOST_SHIFTS = 10; // each way

class Scene {
  constructor(payload) {
    this.net = new Net(payload.model);
    Object.assign(this, { axes: payload.axes, brush: payload.brush, dials: payload.dials });
    Object.assign(this, { classes: payload.classes, outcome: payload.outcome });
    this.examples = payload.examples.map((each) => ({ ...each, x: decode(each.x, Float64Array) }));
    this.grid = this.net.layers[0].grid;
    const reach = this.axes && !this.net.isStill ? Math.round(this.grid[1] / 4) : 0;
    this.step = Math.ceil(reach / MOST_SHIFTS) || 1;
    this.reach = reach - (reach % this.step);
    this.choose(payload.specimen - 1);
    // Colours keep this scale, so that a faint response looks faint.
    this.usual = this.cells.map(largest);
    this.meet(payload);
    this.restore(payload);
    if (payload.own) this.resume(payload.own, payload.shift);
  }

  /** Take the dense network, which may come later than the rest. */
  meet({ rival, rivalNote }) {
    Object.assign(this, { rival: rival && new Net(rival), rivalNote, slid: new Map() });
  }

  restore({ layer, cell, specimen, shift }) {
    if (specimen !== this.specimen + 1) this.choose(specimen - 1);
    this.slide(shift);
    const at = this.net.layers[clamp(layer, 1, this.net.readout.number)];
    this.pinned = { layer: at };
    if (cell > 0 && cell <= at.channels * at.size) this.pinned = cellNumbered(at, cell - 1);
  }

  /** As `restore` takes them, and a link holds them. */
  get settings() {
    const { layer, channel, cell } = this.pinned;
    const numbered = cell === undefined ? 0 : channel * layer.size + cell + 1;
    return { layer: layer.number, cell: numbered, specimen: this.specimen + 1, shift: this.shift };
  }

  /** What the visitor has drawn, if anything. No link holds it, but a new layout keeps it. */
  get own() {
    const { unshifted: x, strokes, isShrunk } = this;
    return this.example ? null : { x, strokes, isShrunk };
  }

  resume({ x, ...drawing }, shift) {
    Object.assign(this, drawing, { example: null });
    this.take(x);
    this.slide(shift);
  }

  choose(specimen) {
    Object.assign(this, { specimen, example: this.examples[specimen], strokes: null });
    this.take(this.example.x);
  }

  /** `change` alters a copy of the input as it is seen, which is then the visitor's own. */
  edit(change) {
    const x = this.x.slice();
    change(x);
    if (this.shift) this.strokes = null;
    this.example = null;
    this.take(x);
  }

  /** `strokes` then holds the whole drawing, for as long as it is neither slid nor replaced. */
  clear() {
    this.edit((x) => x.fill(this.brush.background));
    [this.strokes, this.isShrunk] = [[], false];
  }

  take(x) {
    Object.assign(this, { unshifted: x, slid: new Map() });
    this.slide(0);
  }

  slide(shift) {
    this.shift = clamp(Math.round(shift / this.step) * this.step, -this.reach, this.reach) || 0;
    [this.x, this.computed] = [this.shifted(this.shift), null];
  }

  /** An image's background comes in at its edge, and a signal keeps its end's value. */
  shifted(shift) {
    const [x, columns] = [this.unshifted, this.grid[1]];
    return x.map((_, i) => {
      const from = (i % columns) - shift;
      if (this.axes === 2 && (from < 0 || from >= columns)) return this.brush.background;
      return x[i - (i % columns) + clamp(from, 0, columns - 1)];
    });
  }

  get cells() {
    return (this.computed ??= this.net.run(this.x));
  }

  /** The scores of this network and of any dense one, with the input slid so far. */
  scoresAt(shift) {
    if (!this.slid.has(shift)) {
      const nets = this.rival ? [this.net, this.rival] : [this.net];
      this.slid.set(
        shift,
        nets.map((net) => net.run(this.shifted(shift)).at(-1)),
      );
    }
    return this.slid.get(shift);
  }

  /** Until a cell is picked, it is its layer's strongest. */
  get pick() {
    const wanted = this.pointed ?? this.pinned;
    if (wanted.cell !== undefined) return wanted;
    return cellNumbered(wanted.layer, best(this.cells[wanted.layer.number]));
  }

  scale(layer) {
    return Math.max(this.usual[layer.number], largest(this.cells[layer.number]));
  }

  channel(layer, channel) {
    return channelOf(this.cells[layer.number], channel, layer.size);
  }

  /** Such as "Layer 2, channel 5, row 3, column 4". */
  name({ layer, channel, cell }) {
    if (layer === this.net.readout)
      return this.classes ? `The score of “${this.classes[channel]}”` : this.outcome;
    if (layer.size === 1) return `${layer.title}, unit ${channel + 1}`;
    const [row, column] = [Math.floor(cell / layer.grid[1]) + 1, (cell % layer.grid[1]) + 1];
    const place = this.axes === 2 ? `row ${row}, column ${column}` : `cell ${column}`;
    return `${layer.title}, channel ${channel + 1}, ${place}`;
  }
}

function cellNumbered(layer, number) {
  return { layer, channel: Math.floor(number / layer.size), cell: number % layer.size };
}

// Each part of the flow is a function of (scene, act) that gives { element, draw(look) }. It calls
// act.redraw() after a passing change, and act.settle() after one that a link should keep.

function canvasFor(className, attributes) {
  return new Pen(withAttributes(make("canvas", className), attributes));
}

function pressable(className, onclick, ...children) {
  return Object.assign(make("button", className, ...children), { type: "button", onclick });
}

/** Pointing at what `find` gives for a place shows that cell's sum, and pressing keeps it. */
function picksWith(pen, scene, act, find) {
  pen.canvas.onpointermove = pen.canvas.onpointerdown = (event) => {
    const found = find(pen.locate(event));
    if (found && event.buttons) act.pin(found);
    else if (found || event.pointerType !== "touch") scene.pointed = found;
    act.redraw();
  };
  pen.canvas.onpointerleave = () => {
    scene.pointed = undefined;
    act.redraw();
  };
}
