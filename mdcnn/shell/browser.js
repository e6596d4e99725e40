// What only the browser can do for every page. `pages` are the names in their addresses.

const SLIDE_MS = 350; // until the sidebar has opened or closed

function mendBrowser(pages) {
  if (window.mdcnnMended) return;
  window.mdcnnMended = true;
  shareTheme(pages);
  keepOneStepForEachAction();
  bringMarksIntoView();
  passFocusBetweenSidebarButtons();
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

/** See `show.into_view`. The style sheet starts a mark's animation once the page has settled. */
function bringMarksIntoView() {
  addEventListener("animationstart", ({ animationName, target }) => {
    if (animationName !== "mdcnn-mark") return;
    target.closest("[data-testid=stVerticalBlock]").scrollIntoView({ block: "nearest" });
    target.hidden = true;
  });
}

/** The button that opens or closes the sidebar vanishes when pressed, so its opposite takes over. */
function passFocusBetweenSidebarButtons() {
  const buttons = ["[data-testid=stExpandSidebarButton]", "[data-testid=stSidebarCollapseButton] button"];
  addEventListener("click", ({ target, detail }) => {
    const pressed = buttons.findIndex((button) => target.closest?.(button));
    if (pressed < 0 || detail) return; // a pointer needs no focus
    setTimeout(() => document.querySelector(buttons[1 - pressed])?.focus(), SLIDE_MS);
  }, true);
}
