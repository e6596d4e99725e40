// The line under the drawing.

const KEYS =
  "Left and right pick a layer, and with Shift move it. Up and down change its channels. " +
  "Enter copies it, and Delete removes it. [ and ] light up a cell.";

/** The most pressing thing to say, as [kind, text]. There is no frame until there are weights. */
function messageFor({ design, columns, inSight, selected, lit, hasKeys, isTyping }, frame) {
  const fault = design.refusal ?? design.fault;
  if (fault) return ["fault", fault.text];
  if (lit) {
    const [seen, inputs] = [whole(cellsIn(lit.seen[0])), counted(product(design.grid), "input")];
    return ["lit", `This cell of layer ${lit.column} sees ${seen} of the ${inputs}.`];
  }
  const cautioned = [columns[selected], ...columns].find((column) => column?.caution);
  if (cautioned) return ["caution", `Layer ${cautioned.index}: ${cautioned.caution}`];
  if (isTyping) return ["hint", NOTATION];
  if (hasKeys) return ["hint", KEYS];
  const hint = design.isTuned
    ? "It has its weights; an edit starts afresh from the nearest design."
    : "A stack is a layer’s channels, and their numbers are cells. A filter weighs a few cells, " +
      "one for each tap. Point at a cell to see its inputs.";
  if (!frame) return ["hint", hint];
  const isCut = ({ isLayer, index, channels }) =>
    isLayer && channels > frame.layers[index].cells.count;
  const which = inSight.some(isCut) ? "the first channels" : "each channel";
  return ["hint", `${hint} Small pictures show ${which}: ${frame.about}.`];
}
