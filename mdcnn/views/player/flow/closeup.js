// The picked cell's sum: window times filter in each channel before, then the bias and ReLU.

const LABEL = 17; // the height of the words over a picture

function closeup(scene, act) {
  const { net } = scene;
  const pens = {
    window: canvasFor("window", { role: "img", "aria-label": "One window times its filter" }),
    terms: canvasFor("terms", { role: "img", "aria-label": "Every window and filter of this sum" }),
    result: canvasFor("result", { role: "img", "aria-label": "The picked cell’s channel" }),
  };
  const sum = make("div", "arithmetic");
  let [cards, resultBox, chosen, hovered] = [[], null, {}, undefined];

  picksWith(pens.result, scene, act, (place) => {
    const { layer, channel } = scene.pick;
    if (layer !== net.readout && holds(resultBox, place))
      return { layer, channel, cell: cellUnder(resultBox, layer.grid, place) };
  });
  pens.terms.canvas.onpointermove = pens.terms.canvas.onpointerdown = (event) => {
    const term = cards.find(({ box }) => holds(box, pens.terms.locate(event)))?.term;
    hovered = term?.source;
    if (term && event.type === "pointerdown") {
      chosen = { layer: scene.pick.layer, source: term.source };
      act.pin({ ...scene.pick, channel: term.channel });
    }
    act.redraw();
  };
  pens.terms.canvas.onpointerleave = () => {
    hovered = undefined;
    act.redraw();
  };

  const canvases = Object.values(pens).map((pen) => pen.canvas);
  return {
    element: make("div", "closeup", ...canvases, sum),
    draw(look) {
      for (const pen of Object.values(pens)) pen.begin(look);
      const { pick } = scene;
      const terms = net.terms(pick, scene.cells);
      // Left alone, it stays with the channel that weighs most, wherever the window slides.
      const weightiest = best(terms.map(({ filter, sum }) => (pick.layer.size > 1 ? largest(filter) : Math.abs(sum))));
      const term = terms[hovered] ?? terms[chosen.layer === pick.layer ? chosen.source : weightiest];
      drawProduct(pens.window, scene, term);
      cards = drawTerms(pens.terms, scene, terms, term);
      resultBox = drawResult(pens.result, scene, act.isPlaying());
      sum.replaceChildren(...writeSum(scene, terms, term));
    },
  };
}

function sourceName({ net, pick }, source) {
  const before = net.before(pick.layer);
  return before.number ? `${before.size > 1 ? "channel" : "unit"} ${source + 1}` : "the input";
}

function caption(pen, text, room) {
  pen.text(text, room.x + room.width / 2, LABEL / 2 - 1, { align: "center", alpha: 0.8, room: room.width + 16 });
}

/** Numbers on their colours, if there is room to write them. The padding is left blank. */
function drawPatch(pen, values, grid, room, scale, reads = []) {
  const [rows, columns] = grid;
  const side = Math.min(room.width / columns, room.height / rows, 44);
  const height = rows === 1 ? clamp(side, 26, room.height) : side * rows;
  const [width, tall] = [side * columns, height / rows];
  const box = { x: room.x + (room.width - width) / 2, y: room.y + (room.height - height) / 2, width, height };
  const size = clamp(side / 2.9, 9, 13);
  drawHeat(pen, values, grid, box, scale, side < 19 ? 1 : 0.7);
  if (side >= 19)
    values.forEach((value, tap) => {
      const cell = around([tap], grid, box);
      const text = reads[tap] < 0 ? "·" : brief(pen, value, side - 1, size);
      frame(pen, cell, { colour: GREY, width: 1, alpha: 0.35 });
      pen.text(text, cell.x + side / 2, cell.y + tall / 2, { size, align: "center", alpha: value ? 1 : 0.5 });
    });
  return box;
}

/** As `cellText`, but a leading 0 gives way to another digit. */
function brief(pen, value, room, size) {
  const text = value.toFixed(2).replace("-", "−").replace("0.", ".");
  const isSmall = Math.abs(value) >= 0.005 && Math.abs(value) < 0.995;
  return isSmall && pen.measure(text, size) <= room ? text : cellText(pen, value, room, size);
}

function drawProduct(pen, scene, term) {
  const { net, pick } = scene;
  const [layer, before] = [pick.layer, net.before(pick.layer)];
  const [gap, end] = [20, 58];
  const unit = (pen.width - 2 * gap - end) / 2.8;
  const room = (x, width) => ({ x, y: LABEL, width, height: pen.height - LABEL - 2 });
  const rooms = [room(1, 0.8 * unit), room(0.8 * unit + gap, unit), room(1.8 * unit + 2 * gap, unit)];
  const name = sourceName(scene, term.source);
  const isReadout = layer === net.readout;
  const names = [before.number ? `${before.title}, ${name}` : "Input, scaled", "Window", "Filter"];
  if (isReadout) names.splice(1, 2, layer.mean ? "Its mean" : "Its cells", layer.mean ? "Weight" : "Weights");
  names.forEach((text, i) => caption(pen, text, rooms[i]));

  const picture = fitted(rooms[0], aspectOf(scene, before));
  const [scale, sources] = [scene.scale(before), net.sources(layer, pick.cell)];
  drawChannel(pen, scene, before, scene.channel(before, term.source), picture, scale);
  const window = drawPatch(pen, term.window, layer.taps, rooms[1], scale, net.reads(layer, pick.cell));
  drawPatch(pen, term.filter, layer.taps, rooms[2], largest(term.filter));
  frame(pen, window, { colour: BLUE, width: 2 });
  if (sources.length) {
    const seen = around(sources, before.grid, picture);
    frame(pen, seen, { colour: BLUE, width: 2 });
    for (const side of [0, 1]) {
      const ends = [[seen.x + seen.width, seen.y + side * seen.height], [window.x, window.y + side * window.height]];
      pen.line(ends, { colour: BLUE, alpha: 0.6, dash: [2, 3] });
    }
  }
  const middle = window.y + window.height / 2;
  pen.text("×", rooms[2].x - gap / 2, middle, { size: 16, align: "center" });
  pen.text(`= ${format(term.sum)}`, pen.width - end + 5, middle, { size: 13, weight: 600, room: end - 5 });
}

/** A card for each channel before. Where there is only one, a card for each of the layer's filters. */
function drawTerms(pen, scene, terms, shown) {
  const { net, pick } = scene;
  const { layer } = pick;
  const isLone = terms.length === 1 && layer !== net.readout;
  const room = { x: 2, y: LABEL, width: pen.width - 4, height: pen.height - LABEL - 2 };
  const count = isLone ? layer.channels : terms.length;
  const most = Math.max(Math.floor(room.width / 36) * Math.floor(room.height / 28), 1);
  let all = terms;
  if (isLone) {
    const first = pick.channel - (pick.channel % most);
    const channels = [...Array(Math.min(most, count - first)).keys()];
    all = channels.map((at) => net.terms({ ...pick, channel: first + at }, scene.cells)[0]);
  }
  const ranked = new Set([...all].sort((a, b) => Math.abs(b.sum) - Math.abs(a.sum)).slice(0, most));
  const drawn = all.filter((term) => ranked.has(term));
  const amount = drawn.length < count ? `${drawn.length} of the ${whole(count)}` : `all ${count}`;
  caption(pen, isLone ? `The same window under ${amount} filters` : `The same for ${amount} channels`, room);

  const boxes = tiled(drawn.length, room, 2, (share) => {
    const height = Math.min(share.height, share.width / 2 + 12, 56);
    return { width: Math.min(share.width, Math.max(2 * height - 16, 44)), height, worth: height + share.width / 100 };
  });
  const scales = [scene.scale(net.before(layer)), largest(drawn.map((term) => largest(term.filter)))];
  return drawn.map((term, i) => {
    const box = boxes[i];
    const side = Math.min(box.height - 14, (box.width - 6) / 2);
    [term.window, term.filter].forEach((values, right) => {
      const place = { x: box.x + box.width / 2 + (right ? 1 : -1 - side), y: box.y + 2, width: side, height: side };
      drawHeat(pen, values, layer.taps, fitted(place, clamp(layer.taps[1] / layer.taps[0], 0.5, 2)), scales[right]);
    });
    const text = brief(pen, term.sum, box.width - 2, 10);
    pen.text(text, box.x + box.width / 2, box.y + side + 8.5, { size: 10, align: "center", alpha: term.sum ? 1 : 0.5 });
    if (term.source === shown.source && term.channel === shown.channel) frame(pen, box, { colour: BLUE, radius: 3 });
    return { term, box };
  });
}

/** The picked cell's channel; for a score, what each place of the last layer adds to it. */
function drawResult(pen, scene, isPlaying) {
  const { net, pick } = scene;
  const layer = pick.layer === net.readout ? net.before(pick.layer) : pick.layer;
  const room = { x: 2, y: LABEL, width: pen.width - 4, height: pen.height - LABEL - 2 };
  const box = fitted(room, aspectOf(scene, layer));
  if (layer === pick.layer) {
    // While the window slides, the channel fills in behind it.
    const values = scene.channel(layer, pick.channel).map((v, cell) => (isPlaying && cell > pick.cell ? 0 : v));
    caption(pen, `${layer.title}, ${layer.size > 1 ? "channel" : "unit"} ${pick.channel + 1}`, room);
    drawChannel(pen, scene, layer, values, box, scene.scale(layer));
    frame(pen, around([pick.cell], layer.grid, box), { width: 2 });
  } else if (layer.size > 1) {
    const added = new Float64Array(layer.size);
    for (const { source, filter } of net.terms(pick, scene.cells))
      scene.channel(layer, source).forEach((value, cell) => (added[cell] += value * (filter[cell] ?? filter[0])));
    caption(pen, "Where it comes from", room);
    drawChannel(pen, scene, layer, added, box, largest(added));
  }
  return box;
}

function writeSum(scene, terms, shown) {
  const { net, pick } = scene;
  const isReadout = pick.layer === net.readout;
  const number = (kind, value, note) => part(kind, value, format(value), note);
  const others = terms.filter((term) => term !== shown).map((term) => term.sum);
  const bias = net.bias(pick.layer, pick.channel, pick.cell);
  const sum = shown.sum + total(others) + bias;
  const value = scene.channel(pick.layer, pick.channel)[pick.cell];
  const rest = others.length > 1 ? `the other ${whole(others.length)}` : "the other one";
  const line = [
    number("addend", shown.sum, `from ${sourceName(scene, shown.source)}`),
    ...(others.length ? [group(sign("+"), number("addend", total(others), `from ${rest}`))] : []),
    group(sign("+"), number("addend", bias, isReadout ? "constant" : "bias")),
  ];
  if (!isReadout) {
    const relu = part("relu", 0, "ReLU", sum < 0 ? "cuts it off" : "lets it through");
    const ending = [sign("→"), relu, sign("→"), number("result", value, "this cell")];
    return [...line, group(sign("="), number("sum", sum, "sum")), group(...ending)];
  }
  line.push(group(sign("="), number("result", value, scene.classes ? "score" : scene.outcome)));
  if (!scene.classes) return line;
  const share = softmax(scene.cells.at(-1))[pick.channel];
  const against = part("softmax", 0, "softmax", "against the other scores");
  return [...line, group(sign("→"), against, sign("→"), part("share", share, percent(share), "confidence"))];
}
