
// Slides of words alone, and the card that invites a room to join.

const ROOM = JSON.parse(document.getElementById("room").textContent);

/** Text only ever goes in as text. */
function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/** What to put after the dashboard's address. */
function linkTo({ page, changed }) {
  const query = String(new URLSearchParams(changed));
  return `/${page === "overview" ? "" : page}${query && "?"}${query}`;
}

function invitation() {
  const card = element("figure", "invitation");
  const code = Object.assign(element("img", ""), {
    src: `data:image/svg+xml,${encodeURIComponent(ROOM.code)}`,
    alt: "The address as a QR code",
  });
  card.append(code, element("figcaption", "", ROOM.address));
  return card;
}

/** Each line is a paragraph, and one that starts with a hyphen is a point. */
function paragraphs(text) {
  const parts = [];
  for (const line of text.split("\n").filter((each) => each.trim())) {
    const point = line.match(/^\s*[-•] +(.*)/);
    if (point && !parts.at(-1)?.matches("ul")) parts.push(element("ul", ""));
    if (point) parts.at(-1).append(element("li", "", point[1]));
    else parts.push(element("p", "", line));
  }
  return parts;
}

/** Buttons into the dashboard. With no dashboard at hand, they say where to find it. */
function waysOn(ways, follow) {
  const row = element("div", "ways");
  ways.forEach((way, at) => {
    const card = row.appendChild(element(follow ? "button" : "p", "way", way.label));
    if (follow) card.onclick = () => follow(at);
    else card.append(element("small", "", `Run “mdcnn serve”, and open ${linkTo(way)}`));
  });
  return row;
}

function layOutWords(slide, section, follow) {
  const words = element("div", "words");
  words.append(element("h1", "", slide.heading), ...paragraphs(slide.text));
  if (slide.ways) words.append(waysOn(slide.ways, follow));
  section.className = `${slide.page}-slide`;
  section.append(words, ...(ROOM && slide.page === "title" ? [invitation()] : []));
  shrinkType(section, () => words.offsetHeight > 0.9 * section.clientHeight);
}

const scrolls = (section) => Boolean(getComputedStyle(section).getPropertyValue("--scrolls"));

function shrinkType(section, isCrowded) {
  for (let type = 0.95; !scrolls(section) && isCrowded() && type > 0.3; type -= 0.05)
    section.style.setProperty("--type", type);
}
