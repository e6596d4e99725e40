// One slide, drawn to fit its room. Charts are laid out small and then magnified, which enlarges
// their type and lines together.

const ENLARGED = { chart: 1.5, player: 1.25 };
const LEAST = { chartWidth: 300, playerHeight: 215 }; // before magnifying
const SQUEEZE = 0.75; // of a chart's own height, down to which it still reads well
const INK = { labelColor: "currentColor", titleColor: "currentColor" };
const TYPE = { ...INK, labelFontSize: 12, titleFontSize: 13, titleFontWeight: 400 };
const LINES = { gridColor: "#858b9838", domainColor: "#858b98", tickColor: "#858b98" };

/** Legends choose their columns by the window's width, but here only the chart's matters. */
function withLegendsFor(width, spec) {
  const text = JSON.stringify({ ...spec, datasets: undefined });
  const fitted = text.replaceAll("windowSize()[0]", width >= 700 ? "1280" : "390");
  return { ...JSON.parse(fitted), datasets: spec.datasets };
}

/** The words, at once. Gives { section, draw(state), destroy(), player }. */
function layOutSlide(slide, parent, follow) {
  const section = parent.appendChild(element("section", ""));
  if (!slide.figures) {
    layOutWords(slide, section, follow);
    return { section, draw() {}, destroy: () => section.remove() };
  }
  const picture = element("div", "picture");
  section.append(
    element("p", "subject", [slide.question, slide.subject].filter(Boolean).join("  ·  ")),
    element("h1", "", slide.heading),
    picture,
    element("p", "sentence", slide.sentence),
    element("p", "evidence", slide.evidence),
    element("p", "remark", slide.remark),
  );
  const share = slide.player ? 0.68 : 0.56;
  shrinkType(section, () => picture.clientHeight < share * section.clientHeight);
  const isPhone = scrolls(section);
  const room = {
    width: picture.clientWidth,
    height: isPhone ? Infinity : picture.clientHeight,
    zoom: isPhone ? 0 : parseFloat(getComputedStyle(document.documentElement).fontSize) / 16,
  };
  const views = [];
  const drawn = {
    section,
    async draw(state) {
      if (slide.player) drawn.player = drawPlayer(picture, { ...slide.player, ...state }, room);
      else await drawFigures(picture, slide.figures, room, views);
    },
    destroy() {
      drawn.player?.destroy();
      views.forEach((view) => view.finalize());
      section.remove();
    },
  };
  return drawn;
}

function drawPlayer(picture, payload, { width, height, zoom }) {
  picture.style.setProperty("--width", `${width}px`);
  let player = mount(picture, payload);
  if (zoom) {
    const pictures = player.element.querySelector(".channels").offsetHeight;
    const controls = player.element.offsetHeight - pictures + 4;
    const scale = Math.min(ENLARGED.player * zoom, height / (controls + LEAST.playerHeight));
    player.destroy();
    player = mount(picture, payload, { scale, height: Math.floor(height - controls * scale) });
    if (payload.axes && !payload.cell && !payload.shift) foldDetail(player.element);
  }
  // The player's own keys move between scenes here.
  const keys = { play: "Play or pause (P)", back: "One layer back (↑)", on: "One layer on (↓)" };
  for (const [name, title] of Object.entries(keys))
    player.element.querySelector(`button.${name}`)?.setAttribute("title", title);
  return player;
}

/** For drawing before a room, the pad and the channels take the close-up's place until it is wanted. */
function foldDetail(flow) {
  const detail = flow.querySelector(".closeup");
  if (!detail) return;
  flow.style.setProperty("--gained", `${detail.offsetHeight}px`);
  flow.classList.add("folded");
  flow.querySelector(".tabs").addEventListener("click", ({ target }) => {
    const isOnShow = !flow.matches(".folded") && target.matches('.tab[aria-pressed="true"]');
    if (target.closest("button")) flow.classList.toggle("folded", isOnShow);
  });
}

async function drawFigures(picture, figures, room, views) {
  const count = figures.length;
  const across = count <= 3 ? count : Math.min(Math.ceil(count / 2), 4);
  const columns = room.width < 600 ? 1 : across;
  const rows = Math.ceil(count / columns);
  const gaps = getComputedStyle(picture);
  const width = (room.width - (columns - 1) * parseFloat(gaps.columnGap)) / columns;
  const tallest = Math.max(...figures.map(({ spec }) => (!spec.autosize && spec.height) || 300));
  const height = room.zoom ? (room.height - (rows - 1) * parseFloat(gaps.rowGap)) / rows : tallest;
  const fitting = Math.min(width / LEAST.chartWidth, height / (SQUEEZE * tallest));
  const scale = room.zoom ? Math.min(ENLARGED.chart * room.zoom, fitting) : 1;
  // A chart that sizes itself, as tiles that wrap do, may grow downwards on a phone.
  const high = !room.zoom && figures.some(({ spec }) => spec.autosize) ? "auto" : `${height}px`;
  picture.style.gridTemplate = `repeat(${rows}, ${high}) / repeat(${columns}, ${width}px)`;
  for (const { title, spec } of figures) {
    const holder = picture.appendChild(element("div", "figure"));
    const sized = {
      ...withLegendsFor(width / scale, spec),
      description: title,
      width: Math.floor(width / scale),
      height: spec.autosize ? spec.height : Math.floor(height / scale),
      autosize: spec.autosize ?? { type: "fit", contains: "padding" },
      background: "transparent",
      usermeta: {},
    };
    const config = {
      font: getComputedStyle(picture).fontFamily,
      axis: { ...TYPE, ...LINES },
      legend: { ...TYPE, titleLimit: 260 },
      view: { stroke: null },
    };
    try {
      views.push(await vegaEmbed(holder, sized, { renderer: "svg", actions: false, config }));
    } catch (error) {
      holder.textContent = `“${title}” could not be drawn.`;
      reportError(error);
    }
  }
}
