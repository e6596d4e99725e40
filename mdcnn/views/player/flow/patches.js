// Windows and filters as patches: one pair with its numbers, and a small card for each of the rest.

const LABEL = 17; // the height of the words over a picture

/** Over the middle of `room`, or as near as the canvas's edges allow. */
function caption(pen, text, room) {
  const half = Math.min(pen.measure(text), pen.width) / 2;
  const x = clamp(room.x + room.width / 2, half, pen.width - half);
  pen.text(text, x, LABEL / 2 - 1, { align: "center", alpha: 0.8, room: pen.width });
}

/** Numbers on their colours, if there is room to write them. The padding is left blank. */
function drawPatch(pen, values, grid, room, scale, reads = []) {
  const [rows, columns] = grid;
  const side = Math.min(room.width / columns, room.height / rows, 44);
  const height = rows === 1 ? clamp(side, 26, room.height) : side * rows;
  const [width, tall] = [side * columns, height / rows];
  const box = {
    x: room.x + (room.width - width) / 2,
    y: room.y + (room.height - height) / 2,
    width,
    height,
  };
  const size = clamp(side / 2.9, 9, 13);
  drawHeat(pen, values, grid, box, scale, side < 19 ? 1 : 0.7);
  if (side >= 19)
    values.forEach((value, tap) => {
      const cell = around([tap], grid, box);
      const text = reads[tap] < 0 ? "·" : brief(pen, value, scale, side - 1, size);
      frame(pen, cell, { colour: CONTEXT, width: 1, alpha: 0.35 });
      pen.text(text, cell.x + side / 2, cell.y + tall / 2, {
        size,
        align: "center",
        alpha: value ? 1 : 0.5,
      });
    });
  return box;
}

/** As `cellText`, but a leading 0 gives way to another digit. `scale` is that of its neighbours. */
function brief(pen, value, scale, room, size) {
  if (value && Math.abs(value) < Math.min(0.005, scale / 20)) return "≈0";
  const text = value.toFixed(2).replace("-", "−").replace("0.", ".");
  const isSmall = Math.abs(value) >= 0.005 && Math.abs(value) < 0.995;
  return isSmall && pen.measure(text, size) <= room ? text : cellText(pen, value, room, size);
}

function drawProduct(pen, scene, term) {
  const { net, pick } = scene;
  const [layer, before] = [pick.layer, net.before(pick.layer)];
  // A narrow canvas leaves the total to the line below, and so has room for a filter's numbers.
  const [gap, end] = pen.width > 360 || layer.taps[1] < 4 ? [20, 68] : [16, 0];
  const unit = (pen.width - 2 * gap - end) / 2.8;
  const room = (x, width) => ({ x, y: LABEL, width, height: pen.height - LABEL - 2 });
  const rooms = [
    room(1, 0.8 * unit),
    room(0.8 * unit + gap, unit),
    room(1.8 * unit + 2 * gap, unit),
  ];
  const name = sourceName(scene, term.source);
  const isReadout = layer === net.readout;
  const names = [before.number ? `${before.title}, ${name}` : "Input, scaled", "Window", "Filter"];
  if (isReadout)
    names.splice(1, 2, layer.mean ? "Its mean" : "Its cells", layer.mean ? "Weight" : "Weights");
  names.forEach((text, i) => caption(pen, text, rooms[i]));

  const picture = fitted(rooms[0], aspectOf(scene, before));
  const [scale, sources] = [scene.scale(before), net.sources(layer, pick.cell)];
  drawChannel(pen, scene, before, scene.channel(before, term.source), picture, scale);
  const window = drawPatch(
    pen,
    term.window,
    layer.taps,
    rooms[1],
    scale,
    net.reads(layer, pick.cell),
  );
  drawPatch(pen, term.filter, layer.taps, rooms[2], largest(term.filter));
  frame(pen, window, { width: 2 });
  if (sources.length) {
    const seen = around(sources, before.grid, picture);
    frame(pen, seen, { width: 2 });
    for (const side of [0, 1]) {
      const ends = [
        [seen.x + seen.width, seen.y + side * seen.height],
        [window.x, window.y + side * window.height],
      ];
      pen.line(ends, { alpha: 0.6, dash: [2, 3] });
    }
  }
  const middle = window.y + window.height / 2;
  pen.text("×", rooms[2].x - gap / 2, middle, { size: 16, align: "center" });
  if (!end) return;
  pen.text(`= ${format(term.sum)}`, pen.width - end + 5, middle, {
    size: 13,
    weight: 600,
    room: end - 5,
  });
}

/** A card for each channel before. Where there is only one, a card for each of the layer's filters. */
function drawTerms(pen, scene, terms, shown) {
  const { net, pick } = scene;
  const { layer } = pick;
  const isLone = terms.length === 1 && layer !== net.readout;
  const room = { x: 2, y: LABEL, width: pen.width - 4, height: pen.height - LABEL - 2 };
  const count = isLone ? layer.channels : terms.length;
  const most = Math.max(Math.floor(room.width / 40) * Math.floor(room.height / 28), 1);
  let all = terms;
  if (isLone) {
    const first = pick.channel - (pick.channel % most);
    const channels = [...Array(Math.min(most, count - first)).keys()];
    all = channels.map((at) => net.terms({ ...pick, channel: first + at }, scene.cells)[0]);
  }
  const ranked = new Set([...all].sort((a, b) => Math.abs(b.sum) - Math.abs(a.sum)).slice(0, most));
  const drawn = all.filter((term) => ranked.has(term));
  const amount = drawn.length < count ? `${drawn.length} of the ${whole(count)}` : `all ${count}`;
  caption(
    pen,
    isLone ? `The same window under ${amount} filters` : `The same for ${amount} channels`,
    room,
  );

  const boxes = tiled(drawn.length, room, 2, (share) => {
    const height = Math.min(share.height, share.width / 2 + 8, 56);
    return {
      width: Math.min(share.width, Math.max(2 * height - 8, 48)),
      height,
      worth: height + share.width / 100,
    };
  });
  const scales = [
    scene.scale(net.before(layer)),
    largest(drawn.map((term) => largest(term.filter))),
  ];
  const largestSum = largest(drawn.map((term) => term.sum));
  return drawn.map((term, i) => {
    const box = boxes[i];
    const side = Math.min(box.height - 14, (box.width - 14) / 2);
    [term.window, term.filter].forEach((values, right) => {
      const place = {
        x: box.x + box.width / 2 + (right ? 3.5 : -3.5 - side),
        y: box.y + 2,
        width: side,
        height: side,
      };
      drawHeat(
        pen,
        values,
        layer.taps,
        fitted(place, clamp(layer.taps[1] / layer.taps[0], 0.5, 2)),
        scales[right],
      );
    });
    pen.text("×", box.x + box.width / 2, box.y + 2 + side / 2, {
      size: 10,
      align: "center",
      alpha: 0.7,
    });
    const text = brief(pen, term.sum, largestSum, box.width - 2, 10);
    pen.text(text, box.x + box.width / 2, box.y + side + 8.5, {
      size: 10,
      align: "center",
      alpha: term.sum ? 1 : 0.5,
    });
    if (term.source === shown.source && term.channel === shown.channel)
      frame(pen, box, { radius: 3 });
    return { term, box };
  });
}
