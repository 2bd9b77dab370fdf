// The second click of a double click must not press whatever the first one has put under the pointer.

const WITHIN_MS = 500;
const NEAR = { mouse: 4, touch: 24 }; // pixels

export function ignoreStrayClicks() {
  let last = null;
  const onclick = (event) => {
    const control = event.target.closest?.("button, a, label");
    if (!control || event.detail === 0) return; // `detail` is 0 for a keyboard press
    const click = { control, label: control.textContent, x: event.clientX, y: event.clientY, at: event.timeStamp };
    if (last && isStray(click, last, event)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else last = click;
  };
  addEventListener("click", onclick, true);
}

// Not every browser counts taps in `detail`, so the position and the time are compared too.
function isStray(click, last, { detail, pointerType }) {
  const isRelabelled = click.label !== last.label;
  if (detail > 1) return isRelabelled || click.control !== last.control;
  const isNear = Math.hypot(click.x - last.x, click.y - last.y) <= (NEAR[pointerType] ?? NEAR.touch);
  return isRelabelled && !last.control.isConnected && isNear && click.at - last.at < WITHIN_MS;
}
