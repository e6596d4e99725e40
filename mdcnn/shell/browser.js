// What only the browser can do for every page. `pages` are the names in their addresses.

const SLIDE_MS = 350; // until the sidebar has opened or closed
const SCROLLED = "[data-testid=stMainBlockContainer], [data-testid=stSidebarUserContent]";

function mendBrowser(pages) {
  if (window.mdcnnMended) return;
  window.mdcnnMended = true;
  shareTheme(pages);
  keepOneStepForEachAction();
  bringMarksIntoView();
  passFocusBetweenSidebarButtons();
  noteWishToWatch();
}

/** Streamlit stores the theme under the path at which the tab was loaded, so another path lost it. */
function shareTheme(pages) {
  const base = location.pathname.replace(new RegExp(`/(${pages.join("|")})?/?$`), "");
  const paths = [base, `${base}/`, ...pages.map((page) => `${base}/${page}`)];
  const store = Storage.prototype.setItem;
  Storage.prototype.setItem = function (key, value) {
    const [, version] = /^stActiveTheme-.*(-v\d+)$/.exec(key) ?? [];
    if (version) for (const path of paths) store.call(this, `stActiveTheme-${path}${version}`, value);
    store.call(this, key, value);
  };
}

/** A change of page pushes its bare path and then its settings. Back must not stop between them. */
function keepOneStepForEachAction() {
  let hasActed = false;
  for (const kind of ["keydown", "pointerup", "click", "input", "change", "drop"])
    addEventListener(kind, () => (hasActed = true), true);
  const push = history.pushState;
  history.pushState = function (state, title, url) {
    const isNewStep = hasActed || new URL(url, location).pathname !== location.pathname;
    hasActed = false;
    (isNewStep ? push : history.replaceState).call(this, state, title, url);
  };
}

/** See `show.into_view`. What lies above may still grow, so follow it until the visitor acts. */
function bringMarksIntoView() {
  let mark;
  const follow = new ResizeObserver(() =>
    mark.closest("[data-testid=stVerticalBlock]")?.scrollIntoView({ block: mark.dataset.edge }),
  );
  for (const kind of ["keydown", "pointerdown", "wheel"])
    addEventListener(kind, () => follow.disconnect(), { capture: true, passive: true });
  addEventListener("animationstart", ({ animationName, target }) => {
    if (animationName !== "mdcnn-mark") return;
    mark = target;
    follow.disconnect();
    follow.observe(mark.closest(SCROLLED) ?? mark);
  });
}

/** The button that opens or closes the sidebar vanishes when pressed, so its opposite takes over. */
function passFocusBetweenSidebarButtons() {
  const buttons = [
    "[data-testid=stExpandSidebarButton]",
    "[data-testid=stSidebarCollapseButton] button",
  ];
  const pass = ({ target, detail }) => {
    const pressed = buttons.findIndex((button) => target.closest?.(button));
    if (pressed < 0 || detail) return; // a pointer needs no focus
    setTimeout(() => document.querySelector(buttons[1 - pressed])?.focus(), SLIDE_MS);
  };
  addEventListener("click", pass, true);
}

/** The opening screen's link to Layers says "Watch", so the player there starts by itself. */
function noteWishToWatch() {
  const note = ({ target }) => {
    const link = target.closest?.("a");
    if (link) window.mdcnnWatch = link.matches(".st-key-ways [href*=layers]");
  };
  addEventListener("click", note, true);
}
