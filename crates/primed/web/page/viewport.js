// Pans and zooms a drawing. Zooming has it drawn again, so that its dots move apart and do not grow.

const MOST_ZOOM = 12;
/** A pointer that moves less than this, in pixels, is clicking. */
const LEAST_DRAG = 4;

export class Viewport {
  #view = { x: 0, y: 0, zoom: 1 };

  /**
   * @param {SVGSVGElement} frame
   * @param {SVGGElement} content
   * @param {() => void} redraw
   */
  constructor(frame, content, redraw) {
    this.redraw = redraw;
    this.frame = frame;
    this.content = content;
    const zoom = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      const { left, top } = frame.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / 400), event.clientX - left, event.clientY - top);
    };
    frame.addEventListener("wheel", zoom, { passive: false });
    frame.addEventListener("pointerdown", (event) => this.#drag(event));
  }

  /** 1 if the drawing fits its frame. */
  get scale() {
    return this.#view.zoom;
  }

  fit() {
    this.#move({ x: 0, y: 0, zoom: 1 });
  }

  /** @param {number} factor The point at `x` and `y` stays where it is. */
  zoom(factor, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2) {
    const view = this.#view;
    const zoom = Math.min(view.zoom * factor, MOST_ZOOM);
    if (zoom <= 1) this.fit();
    else this.#move({ x: x - ((x - view.x) * zoom) / view.zoom, y: y - ((y - view.y) * zoom) / view.zoom, zoom });
  }

  /** @param {PointerEvent} start */
  #drag(start) {
    const [view, ended] = [this.#view, new AbortController()];
    const follow = (/** @type {PointerEvent} */ event) => {
      const [right, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
      if (Math.hypot(right, down) < LEAST_DRAG) return;
      this.frame.setPointerCapture(event.pointerId);
      this.#move({ ...view, x: view.x + right, y: view.y + down });
    };
    addEventListener("pointermove", follow, { signal: ended.signal });
    for (const end of ["pointerup", "pointercancel"])
      addEventListener(end, () => ended.abort(), { signal: ended.signal });
  }

  /** @param {{x: number, y: number, zoom: number}} view */
  #move(view) {
    const isZoomed = view.zoom !== this.scale;
    this.#view = view;
    this.content.setAttribute("transform", `translate(${view.x} ${view.y})`);
    if (isZoomed) this.redraw();
  }
}
