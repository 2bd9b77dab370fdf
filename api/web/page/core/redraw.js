// Anything that changes what the page shows calls `redraw`. Calls made together are batched into one render.

let draw = () => {};
let due = false;

export function drawWith(drawing) {
  draw = drawing;
}

export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    draw();
  });
}

export function change(target, changes) {
  Object.assign(target, changes);
  redraw();
}
