// One cell's sum, or the readout's, written out. Each part carries its exact number in data-value.

const MOST_TERMS = 4;
const LONG_LABEL = 16; // letters, past which one term fewer fits the line

function part(kind, value, text, note) {
  const element = make("span", `part ${kind}`, make("b", "", text), make("small", "", note));
  element.dataset.value = value;
  return element;
}

const sign = (text) => make("span", "sign", text);
const group = (...parts) => make("span", "group", ...parts); // a narrow line breaks between these

/** The largest products of cells in `layer`, then the others as one, then the bias. */
function writeAddends(model, layer, sums, { weightName, biasName, digits }) {
  const { terms, bias } = sums;
  const ranked = [...terms].sort((a, b) => Math.abs(b.product) - Math.abs(a.product));
  const isWordy = ranked.length && layer.label(ranked[0].channel, ranked[0].cell).length > LONG_LABEL;
  const most = isWordy ? MOST_TERMS - 1 : MOST_TERMS;
  const shown = new Set(ranked.slice(0, terms.length > most ? most - 1 : most));
  const addends = terms
    .filter((term) => shown.has(term))
    .map((term) => {
      const source = layer.label(term.channel, term.cell);
      const text = `${format(term.weight, digits)} × ${format(term.value, digits)}`;
      const element = part("addend", term.product, text, `${weightName(term)} × ${source}`);
      element.style.borderColor = roleColour(model, layer.names[term.channel]);
      return element;
    });
  const others = ranked.slice(shown.size);
  if (others.length || sums.rest) {
    const rest = others.reduce((total, term) => total + term.product, sums.rest);
    const note = sums.rest ? "all other cells" : `${whole(others.length)} more cells`;
    addends.push(part("addend", rest, format(rest, digits), note));
  }
  const note = sums.adjusted ? `${biasName}, less offsets` : biasName;
  addends.push(part("addend", bias, format(bias, digits), note));
  return addends.map((addend, i) => (i ? group(sign("+"), addend) : addend));
}

function writeReadout(model, now, sums) {
  const words = { weightName: () => "readout", biasName: "constant", digits: 4 };
  const output = part("result output", sums.value, format(sums.value, 4), model.readings.output);
  return [...writeAddends(model, now, sums, words), group(sign("="), output)];
}

function writeArithmetic(model, now, before, { c, p }, sums) {
  const { terms, bias, sum, value, offset, floor } = sums;
  const words = { weightName: (term) => `tap ${whole(term.tap + 1)}`, biasName: "bias", digits: 3 };
  let rule = sum < floor ? "cuts it off" : "lets it through";
  if (floor && sum >= floor && sum < 0) rule = `offset ${format(offset)} protects it`;
  const size = Math.max(Math.abs(bias), ...terms.map((term) => Math.abs(term.product)));
  const ending = [
    sign("="),
    part("sum", sum, format(tidy(sum, size)), "sum"),
    sign("→"),
    part("relu", floor, "ReLU", rule),
    sign("→"),
    part("result", value, format(value), now.label(c, p)),
  ];
  return [...writeAddends(model, before, sums, words), group(...ending)];
}

/** A cell of the layer before has its value, and for an input what it stands for. */
function writeSource(model, before, { c, p }, raw) {
  const value = before.value(c, p, raw);
  const note = before.number
    ? `${before.label(c, p)} of layer ${whole(before.number)}`
    : `${model.input.names[p]} = ${format(model.x[p], 4)}`;
  return [part("result", value, format(value, 6), note)];
}
