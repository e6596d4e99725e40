// The frames that Python sends (see moments.py), and the glide from each to the next.

const LONGEST_GLIDE_MS = 220;

class Film {
  /** `onFrame` is called for each new frame, for as long as `element` is on the page. */
  constructor(element, onFrame) {
    Object.assign(this, { frame: null, earlier: null, came: 0, glide: 0 });
    const take = () => {
      if (!element.isConnected) return window.removeEventListener("mdcnn-frame", take);
      if (window.mdcnnFrame) this.take(window.mdcnnFrame);
      onFrame();
    };
    window.addEventListener("mdcnn-frame", take);
    take();
  }

  take({ layers, chances, outputs, ...rest }) {
    const unpack = ({ cells, tiles, dead }, i) => ({
      cells: new Picture(cells, `cells ${i}`),
      tiles: tiles && new Picture(tiles, `tiles ${i}`),
      dead,
    });
    const [now, last] = [performance.now(), this.frame];
    this.frame = {
      ...rest,
      layers: layers?.map(unpack),
      outputs: numbersOf(outputs),
      chances: chances && numbersOf(chances),
    };
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const follows = layers && last?.key === rest.key && last.best[0] < rest.best[0];
    this.earlier = follows && !isCalm ? last : null;
    [this.glide, this.came] = [Math.min(now - this.came, LONGEST_GLIDE_MS), now];
  }

  /** What to draw now. Only the layers at `places` glide, and a class has no halfway. */
  moment(places) {
    const { frame, earlier } = this;
    const share = (performance.now() - this.came) / this.glide;
    if (!earlier || !(share < 1)) return frame;
    const layers = [...frame.layers];
    for (const place of places.filter((each) => each < layers.length)) {
      const [{ cells, tiles, dead }, old] = [layers[place], earlier.layers[place]];
      layers[place] = {
        cells: cells.after(old.cells, share),
        tiles: tiles?.after(old.tiles, share),
        dead,
      };
    }
    const glided = (value, i) =>
      frame.chances ? value : between(earlier.outputs[i], value, share);
    return { ...frame, layers, outputs: frame.outputs.map(glided), isGliding: true };
  }
}
