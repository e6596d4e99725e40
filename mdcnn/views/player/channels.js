// The layer before and this layer, side by side, with the filters as wires between them.

const HEAD = 22;
const NAME = 16;
const LARGEST_CELL = 46;

/** A layer's cells placed in a box: a lane for each channel, wrapped where that makes them larger. */
function arrange(layer, box, slots, most = LARGEST_CELL) {
  const count = layer.dense ? 1 : layer.names.length;
  const pitch = Math.min(box.height / count, count > 1 && slots.count <= 16 ? 88 : Infinity);
  const name = pitch < 36 ? 12 : NAME;
  const room = pitch - name - (pitch < 36 ? 1 : 5);
  let best = { side: 0 };
  for (let rows = 1; rows <= Math.min(slots.count, 64); rows++) {
    const columns = Math.ceil(slots.count / rows);
    const side = Math.min(box.width / columns, room / rows, most);
    // One row reads best, so wrap only cells that would be too small to point at.
    if (side > best.side * 1.15 && best.side < (layer.dense ? 44 : 16)) best = { side, columns };
  }
  const { side, columns } = best;
  const rows = Math.ceil(slots.count / columns);
  const wide = rows === 1 && side < 30 ? Math.min(box.width / columns, most) : side;
  const tall = rows === 1 ? Math.max(side, Math.min(room, 26)) : side;
  const top = box.y + (box.height - pitch * count) / 2 + (room - rows * tall) / 2;
  const left = box.x;
  const slot = (lane, i) => [
    left + (i % columns) * wide,
    top + lane * pitch + name + Math.floor(i / columns) * tall,
  ];
  return {
    layer,
    slots,
    count,
    name,
    left,
    wide,
    tall,
    slot,
    width: wide * columns,
    middle: (c) => slot(layer.dense ? 0 : c, 0)[1] + (rows * tall) / 2,
    corner: (c, p) => (layer.dense ? slot(0, c) : slot(c, slots.of(p))),
  };
}

/** A short row also gets a place for each position that downsampling dropped. */
function slotsOf(layer, withDropped) {
  if (layer.dense) return { count: layer.names.length, of: (p) => p, dropped: [] };
  const kept = Array.from(
    { length: withDropped && layer.frame.length <= 20 ? layer.drawn : 0 },
    (_, p) => layer.kept(p),
  );
  if (layer.width < 2 || !kept.length || kept.some((k, p) => p && k <= kept[p - 1]))
    return { count: layer.drawn, of: (p) => p, dropped: [] };
  const all = [...Array(layer.frame.length).keys()];
  return { count: all.length, of: (p) => kept[p], dropped: all.filter((i) => !kept.includes(i)) };
}

function layOut(pen, now, before) {
  const gap = clamp(pen.width * 0.13, 34, 90);
  const slots = [slotsOf(before, false), slotsOf(now, pen.width > 420)];
  const share = clamp(
    slots[0].count / (slots[0].count + slots[1].count),
    now.dense ? 0.4 : 0.25,
    0.75,
  );
  const room = Math.min(
    pen.width - gap - 4,
    Math.max((slots[0].count + slots[1].count) * LARGEST_CELL, 320),
  );
  const x = (pen.width - gap - room) / 2;
  const box = { y: HEAD, height: pen.height - HEAD };
  const left = arrange(before, { ...box, x, width: room * share }, slots[0]);
  const right = arrange(
    now,
    { ...box, x: x + room * share + gap, width: room * (1 - share) },
    slots[1],
  );
  return [left, right];
}

function roleColour(model, name) {
  return Object.hasOwn(model.roles, name) ? model.roles[name] : CONTEXT;
}

/** The most digits that fit in a cell. */
function cellText(pen, value, room, size) {
  for (const digits of [3, 2, 1]) {
    const short =
      Math.abs(value) < 1 && Math.abs(value) >= 0.01
        ? +value.toFixed(Math.max(digits - 1, 1))
        : value;
    const text = format(short || value, digits);
    if (pen.measure(text, size) <= room) return text;
  }
  return Math.abs(value) < 0.1 ? "≈0" : "";
}

function drawLayer(pen, model, grid, raw, title, room) {
  const { layer, wide, tall, left } = grid;
  const gap = wide > 14 ? 3 : wide > 4 ? 1 : 0;
  const drawn = layer.names.length * layer.drawn;
  const all = layer.channels * layer.width;
  const used = pen.text(title, left, 9, { size: 13, weight: 600, room });
  if (drawn < all)
    pen.text(`${whole(drawn)} of ${whole(all)} cells`, left + used + 8, 9, {
      alpha: 0.7,
      room: room - used - 8,
    });
  for (let lane = 0; lane < grid.count; lane++) {
    const y = grid.slot(lane, 0)[1] - grid.name / 2;
    const name = layer.dense ? `${whole(layer.channels)} units` : layer.names[lane];
    const size = grid.name < NAME ? 10.5 : 13;
    pen.dot(left + 4, y, 3.5, { colour: roleColour(model, layer.names[lane]) });
    const taken = pen.text(name, left + 12, y, { size, room: room - 12 });
    for (const i of grid.slots.dropped) {
      const [x, top] = grid.slot(lane, i);
      pen.box(x + 0.5, top + 0.5, wide - gap - 1, tall - gap - 1, {
        colour: CONTEXT,
        alpha: 0.5,
        width: 1,
        dash: [3, 3],
        radius: 0,
      });
    }
    const { dropped } = grid.slots;
    if (lane === 0 && dropped.length) {
      const end = grid.slot(0, dropped.at(-1))[0] + wide - gap;
      const inside = end - 46 < left + 16 + taken;
      const at = inside
        ? [grid.slot(0, dropped[0])[0], grid.slot(grid.count - 1, 0)[1] + tall + 5]
        : [end, y];
      pen.text("dropped", ...at, { size: 11, alpha: 0.6, align: inside ? "left" : "right" });
    }
  }
  const size = clamp(Math.floor(Math.min(wide / 3, tall * 0.6)), 10, 13);
  layer.names.forEach((_, c) => {
    for (let p = 0; p < layer.drawn; p++) {
      const [x, y] = grid.corner(c, p);
      const value = layer.value(c, p, raw);
      const strength = Math.abs(value) / (Math.abs(value) + model.typical);
      const fill = value
        ? { colour: value > 0 ? NETWORK : NEGATIVE, alpha: 0.14 + 0.56 * strength }
        : { colour: CONTEXT, alpha: 0.14 };
      pen.box(x, y, wide - gap, tall - gap, fill);
      if (wide >= 24 && tall >= 15)
        pen.text(
          cellText(pen, value, wide - gap - 1, size),
          x + (wide - gap) / 2,
          y + (tall - gap) / 2 + 0.5,
          {
            size,
            align: "center",
            alpha: value ? 1 : 0.4,
          },
        );
    }
  });
}

function drawWires(pen, model, [left, right], focus) {
  const [before, now] = [left.layer, right.layer];
  const lit = new Map(); // by the lanes joined
  now.names.forEach((_, out) =>
    before.names.forEach((_, source) => {
      const key = (now.dense ? 0 : out) * 1000 + (before.dense ? 0 : source);
      if (!lit.get(key) && model.filter(now, before, out, source).some(Boolean))
        lit.set(key, out === focus.c);
    }),
  );
  for (const [key, strong] of lit) {
    const [out, source] = [Math.floor(key / 1000), key % 1000];
    const end = [right.left - 5, right.middle(out) - 1];
    const style = { colour: roleColour(model, before.names[source]), alpha: strong ? 1 : 0.4 };
    pen.wire([left.left + left.width + 2, left.middle(source) - 1], [end[0] - 4, end[1]], {
      ...style,
      width: strong ? 2.5 : 1.5,
    });
    pen.shape(
      (c) =>
        [
          [0, 0],
          [-7, -4],
          [-7, 4],
        ].forEach(([x, y]) => c.lineTo(end[0] + 2 + x, end[1] + y)),
      style,
    );
  }
}

function outline(pen, grid, c, p, width) {
  const [x, y] = grid.corner(c, p);
  const gap = grid.wide > 14 ? 3 : 0;
  pen.box(x, y, grid.wide - gap, grid.tall - gap, { width: grid.wide > 14 ? width : 1 });
}

/** `glide` runs from 0 to 1 after a step forward, as the last layer slides over to feed this one. */
function drawChannels(pen, model, grids, { raw, focus, sums, glide, readout }) {
  const [left, right] = grids;
  const { number } = left.layer;
  const title = number ? `Layer ${whole(number)}` : model.scaled ? "Input, scaled" : "Input";
  const eased = 1 - (1 - glide) ** 3;
  pen.apart((context) => {
    context.translate((right.left - left.left) * (1 - eased), 0);
    drawLayer(pen, model, left, raw, title, right.left - left.left - 12);
  });
  pen.fade = glide ** 2;
  drawWires(pen, model, grids, readout ? {} : focus);
  drawLayer(pen, model, right, raw, `Layer ${whole(number + 1)}`, pen.width - right.left);
  if (focus.before) return outline(pen, left, focus.before.c, focus.before.p, 2.5);
  for (const term of sums.terms) outline(pen, readout ? right : left, term.channel, term.cell, 1.25);
  if (!readout) outline(pen, right, focus.c, focus.p, 2.5);
}

function cellBeside({ layer }, { c, p }, [down, across]) {
  if (layer.drawn === 1) [down, across] = [down + across, 0];
  return { c: clamp(c + down, 0, layer.names.length - 1), p: clamp(p + across, 0, layer.drawn - 1) };
}

function cellAt(grid, [x, y]) {
  for (let c = 0; c < grid.layer.names.length; c++)
    for (let p = 0; p < grid.layer.drawn; p++) {
      const [left, top] = grid.corner(c, p);
      if (x >= left && x < left + grid.wide && y >= top && y < top + grid.tall) return { c, p };
    }
}
