// The player's input: a place from -1 to 1 for each dial, and the row of controls that moves it.

class Input {
  /** `moved` is the dial in hand, counted from 1. */
  constructor(input, { places, moved }) {
    Object.assign(this, input, { places: [...places], moved });
  }

  get dial() {
    return this.dials[this.moved - 1];
  }

  get place() {
    return this.places[this.moved - 1];
  }

  /** Are the curves drawn along the dial in hand? A table's are drawn along none. */
  get isOnLine() {
    return this.line?.dial === this.moved - 1;
  }

  /** The places that the dial in hand can take. Each is a point of the curves. */
  get stops() {
    if (this.isOnLine && !this.dial.categories.length) return this.line.stops;
    const count = this.dial.categories.length || this.stopCount;
    return Array.from({ length: count }, (_, i) => +((2 * i) / (count - 1 || 1) - 1).toFixed(3));
  }

  /** Which of the curves' points the input is, and the target's value there. */
  get mark() {
    if (!this.isOnLine) return null;
    const stop = nearest(this.line.stops, this.place);
    return { point: this.line.points[stop], target: this.line.targets?.[stop] };
  }

  move(place) {
    const { stops } = this;
    this.places[this.moved - 1] = stops[nearest(stops, place)];
  }

  /** In the user's units, as `Probe.line` has it. */
  get x() {
    let z = this.centre.map((_, axis) => (this.apex?.[axis] ?? 0) * this.place);
    if (!this.apex) {
      this.dials.forEach((dial, i) => (z[dial.axes[0]] = dial === this.dial ? 0 : this.places[i]));
      const room = Math.sqrt(1 - this.place ** 2) / (Math.hypot(...z) || 1);
      if (this.ball) z = z.map((value) => value * Math.min(room, 1));
      z[this.dial.axes[0]] = this.place;
    }
    const x = Float64Array.from(z, (value, axis) => this.centre[axis] + value * this.radius[axis]);
    this.dials.forEach((dial, i) =>
      dial.categories.forEach((_, at) => (x[dial.axes[at]] = +(at === choice(dial, this.places[i])))),
    );
    return x;
  }

  /** The value of the dial in hand, with enough digits to tell neighbouring stops apart. */
  get text() {
    const { categories, axes } = this.dial;
    if (categories.length) return categories[choice(this.dial, this.place)];
    if (this.apex) return format(this.place);
    const digits = 4 + Math.log10(1 + Math.abs(this.centre[axes[0]] / this.radius[axes[0]]));
    return format(this.x[axes[0]], Math.min(Math.floor(digits), 17));
  }
}

const choice = ({ axes }, place) => Math.round(((place + 1) / 2) * (axes.length - 1));
const nearest = (values, wanted) => best(values.map((value) => -Math.abs(value - wanted)));

/** `can` says whether the input can move, and whether another dial can be taken in hand. */
function writeInput(view, input, output, can) {
  const { dial, dials, stops, text } = input;
  if (view.dials.listed !== dials)
    view.dials.replaceChildren(...dials.map(({ name }, i) => new Option(name, i + 1)));
  Object.assign(view.dials, { listed: dials, value: input.moved, hidden: !can.choose });
  Object.assign(view.dial, { hidden: can.choose });
  write(view.dial, dial.name);
  withAttributes(view.slider, {
    max: stops.length - 1,
    "aria-label": `Move the input, ${dial.name}`,
    "aria-valuetext": text,
  });
  Object.assign(view.slider, { value: nearest(stops, input.place), hidden: !can.move });
  write(view.verb, can.move ? "Move the input" : "This network is too large for the input to move here:");
  write(view.amount, `= ${text}`);
  write(view.output, `→ ${input.outcome} ${output === null ? "…" : format(output, 4)}`);
  view.output.dataset.value = output;
}
