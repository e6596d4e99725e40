// The designs tried on this problem, as error against size. Each leads back to its weights.

function triedBar({ edit }) {
  const canvas = withAttributes(make("canvas"), {
    role: "img",
    "aria-label": "The designs tried: test error against parameters",
  });
  const [pen, list] = [new Pen(canvas), make("div", "trials")];
  const heading = make("b", "", "Designs tried: pick one to go back to it, with its weights");
  const element = make("div", "tried", make("div", "", heading, list), canvas);
  const recall = ({ number }) => edit({ kind: "recall", amount: number });
  let dots = [];
  canvas.onclick = (event) => {
    const [x, y] = pen.locate(event);
    const near = dots.findLast(({ at }) => Math.hypot(at[0] - x, at[1] - y) < 14);
    if (near) recall(near);
  };
  const row = () =>
    make(
      "button",
      "",
      ...["number", "name", "", "size", "score"].map((name) => make("span", name)),
    );

  return {
    element,
    show(design, tried, look) {
      element.hidden = !tried.length;
      if (!tried.length) return;
      keepChildren(list, tried.length, row).forEach((button, i) => {
        const { number, name, details, stored, score, isShown } = tried[i];
        const texts = [`${number}`, name, details, counted(stored, "parameter"), score];
        texts.forEach((text, part) => setText(button.children[part], text));
        withAttributes(button, { "aria-pressed": isShown, title: `${name}: ${details}` });
        button.onclick = () => recall(tried[i]);
      });
      const y = errorAxis(
        tried.map(({ error }) => error),
        design,
      );
      const place = axes(pen.begin(look), {
        x: extent(
          tried.map(({ stored }) => stored),
          0.1,
          true,
        ),
        y,
        title: `${design.classes ? "Share wrong" : "Typical error"} on test examples (measured)`,
        across: "parameters (counted)",
      });
      dots = tried.map((each) => ({ ...each, at: place([each.stored, each.error]) }));
      for (const { at, number, isShown } of dots) {
        pen.dot(...at, 8, { colour: isShown ? BUTTON : CONTEXT });
        pen.text(`${number}`, at[0], at[1] + 0.5, {
          size: 11,
          weight: 600,
          align: "center",
          colour: "#fff",
        });
      }
    },
  };
}
