// Panning and zooming, by mouse, wheel and fingers. `x` and `y` are the corner's place, as shares of the frame.
const MOST_ZOOM = 12;

function viewport(frame, start, changed) {
  const view = { x: 0, y: 0, zoom: 1, ...start };
  const within = (value, least, most) => Math.min(most, Math.max(least, value));

  function move(dx, dy, factor = 1, [x, y] = [0.5, 0.5]) {
    const zoom = within(view.zoom * factor, 1, MOST_ZOOM);
    // The map may go half out of the frame, and no further.
    view.x = within(x - (x - view.x) * zoom / view.zoom + dx, 0.5 - zoom, 0.5);
    view.y = within(y - (y - view.y) * zoom / view.zoom + dy, 0.5 - zoom, 0.5);
    if (view.zoom > 1 && zoom === 1) view.x = view.y = 0;
    view.zoom = zoom;
    changed();
  }

  function spot({ clientX, clientY }) {
    const box = frame.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  }

  const pointers = new Map();
  let travelled = 0;
  const release = (event) => pointers.delete(event.pointerId);
  fill(frame, {
    wheel(event) {
      // With nothing left to zoom out of, the wheel scrolls the page.
      if (event.deltaY > 0 && view.zoom === 1) return;
      event.preventDefault();
      move(0, 0, Math.exp(-within(event.deltaY * (event.deltaMode ? 30 : 1), -300, 300) / 400), spot(event));
    },
    pointerdown(event) {
      if (!event.button) pointers.set(event.pointerId, spot(event));
      travelled = 0;
    },
    pointermove(event) {
      const [was, now] = [pointers.get(event.pointerId), spot(event)];
      if (!was || !event.buttons) return;
      const [dx, dy] = [now[0] - was[0], now[1] - was[1]];
      if ((travelled += Math.hypot(dx, dy)) < 0.008) return;
      frame.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, now);
      const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
      const from = ([x, y]) => Math.hypot(x - other[0], y - other[1]);
      if (other) move(dx / 2, dy / 2, from(now) / from(was), now);
      else move(dx, dy);
    },
    pointerup: release,
    pointercancel: release,
    dragstart: (event) => event.preventDefault(),
  });

  function reset() {
    Object.assign(view, { x: 0, y: 0, zoom: 1 });
    changed();
  }
  return { view, move, reset };
}
