// The picked cell's sum: window times filter in each channel before, then the bias and ReLU.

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
      // Left alone it shows the channel that adds most, but does not flit while the window slides.
      const sizes = terms.map(({ filter, sum }) =>
        act.isPlaying() ? dot(filter, filter, 0) : Math.abs(sum),
      );
      const term =
        terms[hovered] ?? terms[chosen.layer === pick.layer ? chosen.source : best(sizes)];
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

/** The picked cell's channel; for a score, what each place of the last layer adds to it. */
function drawResult(pen, scene, isPlaying) {
  const { net, pick } = scene;
  const layer = pick.layer === net.readout ? net.before(pick.layer) : pick.layer;
  const room = { x: 2, y: LABEL, width: pen.width - 4, height: pen.height - LABEL - 2 };
  const box = fitted(room, aspectOf(scene, layer));
  if (layer === pick.layer) {
    // While the window slides, the channel fills in behind it.
    const values = scene
      .channel(layer, pick.channel)
      .map((v, cell) => (isPlaying && cell > pick.cell ? 0 : v));
    caption(
      pen,
      `${layer.title}, ${layer.size > 1 ? "channel" : "unit"} ${pick.channel + 1}`,
      room,
    );
    drawChannel(pen, scene, layer, values, box, scene.scale(layer));
    frame(pen, around([pick.cell], layer.grid, box), { width: 2 });
  } else if (layer.size > 1) {
    const added = new Float64Array(layer.size);
    for (const { source, filter } of net.terms(pick, scene.cells))
      scene
        .channel(layer, source)
        .forEach((value, cell) => (added[cell] += value * (filter[cell] ?? filter[0])));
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
  return [
    ...line,
    group(sign("→"), against, sign("→"), part("share", share, percent(share), "confidence")),
  ];
}
