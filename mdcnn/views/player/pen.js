// Drawing on a canvas, in units that grow with the player's scale. The colours come
// from colours.py; whatever is pointed at has none, and so takes the text's ink.

const rgb = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

class Pen {
  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
  }

  /** `look` has the scale, and the page's ink and font. */
  begin(look) {
    const { canvas, context } = this;
    const density = window.devicePixelRatio || 1;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    Object.assign(this, look, { width: width / look.scale, height: height / look.scale });
    const pixels = [Math.round(width * density), Math.round(height * density)];
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1])
      [canvas.width, canvas.height] = pixels;
    context.setTransform(density * look.scale, 0, 0, density * look.scale, 0, 0);
    context.clearRect(0, 0, this.width, this.height);
    context.lineJoin = context.lineCap = "round";
    context.textBaseline = "middle";
    [this.fade, this.face] = [1, null];
    return this;
  }

  /** Do `draw`, and then undo any clipping or moving. */
  apart(draw) {
    this.context.save();
    draw(this.context);
    this.context.restore();
    this.face = null;
  }

  /** Draw what depends only on `owner` and the canvas's size, once, and afterwards copy it. */
  kept(owner, draw) {
    const { canvas, context, store } = this;
    if (!canvas.width || !canvas.height) return;
    if (
      store?.owner !== owner ||
      store.copy.width !== canvas.width ||
      store.copy.height !== canvas.height
    ) {
      const copy = Object.assign(store?.copy ?? document.createElement("canvas"), {
        width: canvas.width,
        height: canvas.height,
      });
      this.context = Object.assign(copy.getContext("2d"), { lineJoin: "round", lineCap: "round" });
      this.context.setTransform(context.getTransform());
      draw();
      Object.assign(this, { context, store: { owner, copy } });
    }
    this.apart(() => {
      context.resetTransform();
      context.globalAlpha = 1;
      context.drawImage(this.store.copy, 0, 0);
    });
  }

  /** Where a pointer event is, in drawing units. */
  locate(event) {
    const box = this.canvas.getBoundingClientRect();
    return [
      ((event.clientX - box.left) / box.width) * this.width,
      ((event.clientY - box.top) / box.height) * this.height,
    ];
  }

  measure(text, size = 12, weight = 400) {
    const font = `${weight} ${size}px ${this.font}`;
    if (this.face !== font) this.context.font = this.face = font; // setting it is slow
    return this.context.measureText(text).width;
  }

  /** Cut short to fit `room`. Gives the width drawn. */
  text(
    text,
    x,
    y,
    { size = 12, weight = 400, align = "left", colour, alpha = 1, room = Infinity } = {},
  ) {
    let width = this.measure(text, size, weight);
    for (let keep = Math.floor((text.length * room) / width); width > room && keep > 0; keep--) {
      text = `${text.slice(0, keep - 1).trimEnd()}…`;
      width = this.measure(text, size, weight);
    }
    if (width > room) return 0;
    Object.assign(this.context, {
      textAlign: align,
      fillStyle: colour ?? this.ink,
      globalAlpha: alpha * this.fade,
    });
    this.context.fillText(text, x, y);
    return width;
  }

  /** `trace` lays a path on the context. It is stroked if a width is given, and else filled. */
  shape(trace, { colour, alpha = 1, width, dash = [] }) {
    const context = this.context;
    context.beginPath();
    trace(context);
    context.globalAlpha = alpha * this.fade;
    context.strokeStyle = context.fillStyle = colour ?? this.ink;
    if (!width) return context.fill();
    context.lineWidth = width;
    context.setLineDash(dash);
    context.stroke();
  }

  box(x, y, width, height, style) {
    const radius = style.radius ?? Math.min(width, height) / 7;
    if (radius >= 2 || style.width)
      return this.shape((c) => c.roundRect(x, y, width, height, radius), style);
    // Small cells come in thousands, and this is far quicker than a path.
    this.context.globalAlpha = (style.alpha ?? 1) * this.fade;
    if (this.context.fillStyle !== style.colour) this.context.fillStyle = style.colour;
    this.context.fillRect(x, y, width, height);
  }

  line(points, style) {
    this.shape((c) => points.forEach(([x, y]) => c.lineTo(x, y)), { width: 1, ...style });
  }

  /** A grey line across a chart for each [value, text] of `levels`, with its text to the left. */
  rules(levels, up, [left, right], { alpha, gap, type }) {
    for (const [value, text] of levels) {
      const y = up(value);
      this.line(
        [
          [left, y],
          [right, y],
        ],
        { colour: CONTEXT, alpha },
      );
      this.text(text, left - gap, y, { ...type, align: "right" });
    }
  }

  dot(x, y, radius, style) {
    this.shape((c) => c.arc(x, y, radius, 0, 2 * Math.PI), style);
  }

  /** An S from left to right. */
  wire([x0, y0], [x1, y1], style) {
    const middle = (x0 + x1) / 2;
    this.shape((c) => (c.moveTo(x0, y0), c.bezierCurveTo(middle, y0, middle, y1, x1, y1)), style);
  }
}
