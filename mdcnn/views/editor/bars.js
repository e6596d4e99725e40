// The controls round the drawing. Each gives { element, show(...) }.

const TYPING_MS = 450; // of stillness before a line is read
const NOTATION =
  "4x3 is a layer of 4 channels, whose filters have 3 taps. After it, /2 is a stride, :paper a " +
  "kind of layer, and *6 repeats it. Last comes the readout: flat (every cell) or mean.";

const hasFocus = (element) => element.getRootNode().activeElement === element;

/** Unlike `disabled`, this leaves the focus where it is. */
const allow = (element, isAllowed) => withAttributes(element, { "aria-disabled": !isAllowed });

/** A choice such as "Name: what it means" shows its name alone while the menu is closed. */
function menu(label, choices, onChoose) {
  const options = Object.entries(choices).map(([value, text]) => {
    const [name, meaning] = text.split(": ");
    const option = new Option(name, value);
    return meaning ? withAttributes(make("optgroup", "", option), { label: meaning }) : option;
  });
  const element = withAttributes(make("select", "", ...options), { "aria-label": label });
  return Object.assign(element, { onchange: () => onChoose(element.value) });
}

function startsBar({ edit }) {
  const chips = make("div", "chips");
  return {
    element: make("div", "starts", make("span", "label", "Start from"), chips),
    show({ starts }) {
      keepChildren(chips, starts.length, () => make("button")).forEach((chip, i) => {
        const { name, label, help, isChosen, isRefused } = starts[i];
        setText(chip, label);
        withAttributes(chip, {
          title: help,
          "aria-pressed": isChosen,
          class: isRefused ? "refused" : "",
        });
        chip.onclick = () => edit({ kind: "start", text: name });
      });
    },
  };
}

/** The design as a line, with undo and redo. What is being typed is never written over. */
function lineBar({ edit }, longest) {
  const box = withAttributes(make("input"), {
    "aria-label": "Design",
    title: NOTATION,
    maxlength: longest,
    spellcheck: false,
    autocapitalize: "off",
    autocomplete: "off",
  });
  let [timer, isTyping, line] = [0, false, ""];
  function send() {
    if (timer && box.value.trim()) edit({ kind: "line", text: box.value });
    clearTimeout(timer);
    timer = 0;
  }
  function finish() {
    if (isTyping && !box.value.trim()) box.value = line;
    else if (isTyping) timer ||= -1; // so that the answer comes back in its usual spelling
    isTyping = false;
    send();
  }
  box.oninput = () => {
    clearTimeout(timer);
    [timer, isTyping] = [setTimeout(send, TYPING_MS), true];
  };
  box.onblur = finish;
  box.onkeydown = ({ key }) => key === "Enter" && finish();
  const undo = control("Undo", "Undo", () => edit({ kind: "undo" }));
  const redo = control("Redo", "Redo", () => edit({ kind: "redo" }));
  return {
    element: make("div", "line", make("span", "label", "Or type"), box, undo, redo),
    hasFocus: () => hasFocus(box),
    show(design, isSettled) {
      line = design.line;
      if (isSettled && !isTyping && box.value !== line) box.value = line;
      withAttributes(box, { "aria-invalid": Boolean(design.fault) });
      allow(undo, design.canUndo);
      allow(redo, design.canRedo);
    },
  };
}

function stepper(field, most, editSelected) {
  const label = field[0].toUpperCase() + field.slice(1);
  const box = withAttributes(make("input"), {
    type: "number",
    min: 1,
    max: most,
    "aria-label": label,
  });
  let isTyping = false;
  const step = (amount) => () => {
    box.value = clamp(+box.value + amount, 1, most);
    editSelected({ kind: "step", field, amount });
  };
  box.oninput = () => (isTyping = true);
  box.onblur = () => (isTyping = false);
  box.onchange = () => {
    isTyping = false;
    const amount = clamp(Math.round(box.value), -1e9, 1e9);
    if (box.value) editSelected({ kind: "set", field, amount });
  };
  const less = control("−", `Decrease ${field}`, step(-1));
  const more = control("+", `Increase ${field}`, step(1));
  const element = make("span", "stepper", make("span", "label", label), less, box, more);
  return {
    element,
    show(layer, keepsText) {
      element.hidden = !layer.taps && field !== "channels";
      if (!isTyping && !(keepsText && hasFocus(box))) box.value = layer[field] ?? "";
    },
  };
}

/** Everything about the selected layer, or the readout. */
function inspectorBar(actions, { most, styles, readouts }) {
  const { edit, editSelected } = actions;
  const name = make("b");
  const steppers = Object.keys(most).map((field) => stepper(field, most[field], editSelected));
  const style = menu("Kind of layer", styles, (text) => editSelected({ kind: "style", text }));
  const readout = menu("Readout", readouts, (text) => edit({ kind: "readout", text }));
  const verbs = make(
    "span",
    "verbs",
    control("←", "Move earlier", () => actions.move(-1)),
    control("→", "Move later", () => actions.move(1)),
    control("Copy", "Copy this layer", actions.copy),
    control("Remove", "Remove this layer", actions.remove),
  );
  const ofLayer = make("span", "group", ...steppers.map((each) => each.element), style, verbs);
  const add = control("+ Layer", "Add a layer", () => actions.add());
  const element = make("div", "inspector", name, ofLayer, readout, add);
  return {
    element,
    show(design, column) {
      element.inert = !design.readout;
      setText(name, column.isLayer ? `Layer ${column.index}` : column.isReadout ? "Readout" : "");
      [ofLayer.hidden, readout.hidden] = [!column.isLayer, !column.isReadout];
      if (column.isReadout) readout.value = column.name;
      if (!column.isLayer) return;
      for (const each of steppers) each.show(column, Boolean(design.refusal));
      style.value = column.taps ? column.style : "dense";
    },
  };
}

function totalsBar() {
  const helps = {
    parameters: "Stored parameters, as torch counts them.",
    multiplications: "For one input, with the taps in the padding.",
    "inputs seen": "The receptive field: how many inputs one cell of the last layer sees.",
  };
  const parts = Object.entries(helps).map(([name, title]) =>
    withAttributes(make("span", "", make("b"), make("small", "", name)), { title }),
  );
  return {
    element: make("div", "totals", ...parts, make("small", "known", "All counted")),
    show({ totals, grid }) {
      const counts = [totals?.stored, totals?.multiplications, totals?.sees];
      parts.forEach((part, i) => setText(part.firstChild, short(counts[i]) || "–"));
      setText(parts[2].lastChild, `of ${counted(product(grid), "input")} seen`);
    },
  };
}
