// The track to scrub along, with the proof's stages on it.

const TRACK_END = 8;

function layerAt(pen, model, x) {
  return clamp(
    Math.ceil(((x - TRACK_END) / (pen.width - 2 * TRACK_END)) * model.depth),
    1,
    model.depth,
  );
}

function drawTimeline(pen, model, layer) {
  const edge = (number) => TRACK_END + (number / model.depth) * (pen.width - 2 * TRACK_END);
  const [y, thumb] = [pen.height - 11, edge(layer - 0.5)];
  const fits = model.stages.length && model.stages.length * 4 < pen.width;
  const stages = fits ? model.stages : [["", 1, model.depth]];
  for (const [, first, last] of stages) {
    const [from, to] = [edge(first - 1), edge(last)];
    const width = Math.max(to - from - (stages.length > 40 ? 1 : 3), 2);
    pen.box(from, y - 3.5, width, 7, { colour: CONTEXT, alpha: 0.3, radius: 2 });
    if (thumb > from)
      pen.box(from, y - 3.5, Math.min(thumb - from, width), 7, { colour: NETWORK, radius: 2 });
  }
  if (model.last - model.first + 1 < model.depth)
    pen.line(
      [
        [edge(model.first - 1), y + 8],
        [edge(model.last), y + 8],
      ],
      { colour: CONTEXT, width: 2 },
    );

  // The present stage is always named, and the others where there is room. Among a few, a name
  // may stand a little to the right of its stage's start, to make room for the one before.
  const isPresent = ([, first, last]) => first <= layer && layer <= last;
  let free = 0;
  const names = (fits ? model.stages : model.stages.filter(isPresent)).map((stage) => {
    const width = Math.min(pen.measure(stage[0], 12, 600), pen.width - 2 * TRACK_END);
    const wanted = Math.max(edge(stage[1] - 1), model.stages.length <= 3 ? free : 0);
    const x = Math.min(wanted, pen.width - TRACK_END - width);
    free = x + width + 14;
    return { text: stage[0], x, width, present: isPresent(stage) };
  });
  const placed = [];
  for (const name of names.sort((a, b) => b.present - a.present)) {
    const { x, width, present } = name;
    if (placed.some((other) => x < other.x + other.width + 10 && x + width + 10 > other.x))
      continue;
    pen.text(name.text, x, 9, {
      weight: present ? 600 : 400,
      alpha: present ? 1 : 0.65,
      room: width + 1,
    });
    placed.push(name);
  }
  pen.dot(thumb, y, 7.5, { colour: NETWORK });
  pen.dot(thumb, y, 3, { colour: "#fff" });
}
