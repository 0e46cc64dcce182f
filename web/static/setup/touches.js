/* Tells one finger, which moves a mark, from two, which move the picture. A mouse has its wheel for that. */

const WHEEL_ZOOM = 1.002;

function middleAndSpread([[ax, ay], [bx, by]]) {
  return [[(ax + bx) / 2, (ay + by) / 2], Math.max(1, Math.hypot(ax - bx, ay - by))];
}

/* `on` has press, drag, release and abandon for one finger, and pinch for two. Places are the screen's. */
export function followTouches(element, on) {
  const fingers = new Map();
  const placeOf = (event) => [event.clientX, event.clientY];
  let dragging = false;

  element.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, placeOf(event));
    if (dragging) on.abandon();
    dragging = fingers.size === 1;
    if (dragging) on.press(placeOf(event));
  });

  element.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = [...fingers.values()];
    fingers.set(event.pointerId, placeOf(event));
    if (dragging) on.drag(placeOf(event));
    else if (fingers.size === 2) {
      const [[from, was], [to, now]] = [before, [...fingers.values()]].map(middleAndSpread);
      on.pinch(from, to, now / was);
    }
  });

  for (const [ending, finish] of [["pointerup", on.release], ["pointercancel", on.abandon]]) {
    element.addEventListener(ending, (event) => {
      if (!fingers.delete(event.pointerId) || !dragging) return;
      dragging = false;
      finish();
    });
  }

  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    on.pinch(placeOf(event), placeOf(event), WHEEL_ZOOM ** -event.deltaY);
  }, { passive: false });
}
