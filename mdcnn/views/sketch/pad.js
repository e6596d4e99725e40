// The pad. It keeps the points while the pointer is down, and sends them when it is lifted.

const COLUMNS = 96; // of a curve
const SPACING = 0.07; // between the samples that a drag leaves
const COLOURS = { 1: TARGET, "-1": NEGATIVE };

export default function ({ parentElement, data, setTriggerValue }) {
  const pad = (parentElement.pad ??= start(parentElement));
  if (pad.serial !== data.serial) pad.points = data.points;
  Object.assign(pad, { ...data, points: pad.points, send: setTriggerValue });
  pad.draw();
}

function start(parent) {
  const canvas = parent.querySelector("canvas");
  const context = canvas.getContext("2d");
  const pad = { points: [], draw };
  let last;

  function draw() {
    canvas.className = pad.kind;
    const [width, height, density] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
    [canvas.width, canvas.height] = [width * density, height * density];
    context.scale(density, density);
    const at = ([x, y]) => [((x + 1) / 2) * width, ((1 - y) / 2) * height];
    Object.assign(context, { lineWidth: 4, lineJoin: "round", strokeStyle: COLOURS[1] });
    if (pad.kind === "curve") {
      for (const point of pad.points) context.lineTo(...at(point));
      return context.stroke();
    }
    for (const point of pad.points) {
      context.beginPath();
      context.arc(...at(point), 4.5, 0, 2 * Math.PI);
      context.fillStyle = COLOURS[point[2]];
      context.fill();
    }
  }

  /** A curve has one height in each column, so drawing over it corrects it. */
  function extendCurve([x0, y0], [x1, y1]) {
    const column = (x) => Math.round(((x + 1) / 2) * COLUMNS);
    const heights = new Map(pad.points.map(([x, y]) => [column(x), y]));
    const [from, to] = [column(x0), column(x1)];
    for (let c = Math.min(from, to); c <= Math.max(from, to); c++)
      heights.set(c, from === to ? y1 : y0 + ((y1 - y0) * (c - from)) / (to - from));
    pad.points = [...heights]
      .sort(([a], [b]) => a - b)
      .map(([c, y]) => [(2 * c) / COLUMNS - 1, +y.toFixed(4), 1]);
  }

  canvas.onpointerdown = canvas.onpointermove = (event) => {
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    else if (!last) return;
    const box = canvas.getBoundingClientRect();
    const unit = (share) => +Math.min(Math.max(2 * share - 1, -1), 1).toFixed(4);
    const here = [unit((event.clientX - box.left) / box.width), unit((box.bottom - event.clientY) / box.height)];
    if (pad.kind === "curve") extendCurve(last ?? here, here);
    else if (last && Math.hypot(here[0] - last[0], here[1] - last[1]) < SPACING) return;
    else if (pad.points.length < pad.most) pad.points = [...pad.points, [...here, pad.colour]];
    last = here;
    draw();
  };
  canvas.onlostpointercapture = () => {
    last = undefined;
    pad.send("drawn", pad.points);
  };
  new ResizeObserver(draw).observe(canvas);
  return pad;
}
