// What only the browser can do for every page. `pages` are the names in their addresses.

function mendBrowser(pages) {
  if (window.mdcnnMended) return;
  window.mdcnnMended = true;
  shareTheme(pages);
  keepOneStepForEachAction();
  bringMarksIntoView();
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
