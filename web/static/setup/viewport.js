/* The square part of a photo that an SVG shows, and the way between the screen's pixels and the photo's. */

const MOST_ZOOM = 12;
/* Of the view, beyond the photo's edge: a mark in its very corner must be clear of the phone's own edge gestures. */
const SURROUND = 0.07;

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Viewport {
  constructor(svg, width, height) {
    Object.assign(this, { svg, width, height });
    this.showAll();
  }

  /* How many of the photo's pixels one of the screen's covers. */
  get scale() {
    return this.side / this.svg.getBoundingClientRect().width;
  }

  show([x, y], side) {
    const whole = Math.max(this.width, this.height) / (1 - 2 * SURROUND);
    this.side = clamp(side, whole / MOST_ZOOM, whole);
    const reach = this.side * (0.5 - SURROUND);
    const within = (at, length) => (2 * reach >= length ? length / 2 : clamp(at, reach, length - reach));
    this.centre = [within(x, this.width), within(y, this.height)];
    this.svg.setAttribute("viewBox", viewBox(this.centre, this.side));
  }

  showAll() {
    this.show([0, 0], Infinity);
  }

  showAround(points, margin) {
    const spans = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...points.map((point) => point[axis]))));
    this.show(spans.map(([low, high]) => (low + high) / 2), Math.max(...spans.map(([low, high]) => high - low)) * margin);
  }

  holds(point) {
    return point.every((at, axis) => Math.abs(at - this.centre[axis]) <= this.side / 2);
  }

  inPhoto([x, y]) {
    const box = this.svg.getBoundingClientRect();
    const fromMiddle = [x - box.left - box.width / 2, y - box.top - box.height / 2];
    return fromMiddle.map((at, axis) => this.centre[axis] + at * this.scale);
  }

  /* Zooms, and slides the photo so that what was under one place of the screen comes under another. */
  pinch(from, to, zoom) {
    const held = this.inPhoto(from);
    this.show(this.centre, this.side / zoom);
    const under = this.inPhoto(to);
    this.show(this.centre.map((at, axis) => at + held[axis] - under[axis]), this.side);
  }
}

export function viewBox([x, y], side) {
  return `${x - side / 2} ${y - side / 2} ${side} ${side}`;
}
