// A compiled formula as a tree, with its inputs on the left and the whole on the right.

/** Fills the element, and gives each branch's label. */
function plantTree(element, tree = []) {
  const labels = tree.map(([, text]) => make("button", "branch", text));
  const twigs = tree.map(() => make("div", "twigs"));
  const nodes = tree.map((_, index) => make("div", "node", twigs[index], labels[index]));
  tree.forEach(([parent], index) => twigs[parent]?.append(nodes[index]));
  element.replaceChildren(...nodes.slice(0, 1));
  element.hidden = !tree.length;
  return labels;
}

/** Light the part that this layer works on. The whole is finished by the readout. */
function lightTree(element, labels, model, layer) {
  labels.forEach((label, index) => {
    const [first, last] = index ? model.tree[index][2] : [model.depth, model.depth];
    const isLit = first <= layer && layer <= last;
    if (isLit && index && !label.classList.contains("lit")) {
      const [inner, outer] = [label, element].map((each) => each.getBoundingClientRect());
      const centre = (low, high) => (inner[low] + inner[high] - outer[low] - outer[high]) / 2;
      element.scrollBy(centre("left", "right"), centre("top", "bottom"));
    }
    label.classList.toggle("lit", isLit);
    label.classList.toggle("ahead", first > layer);
    label.disabled = !first;
    label.dataset.layer = first;
  });
}
