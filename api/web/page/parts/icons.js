// Line icons on a grid of 24.

import { h } from "../core/dom.js";

const PATHS = {
  yes: "M4.5 12.5l5 5L19.5 7",
  no: "M6 6l12 12M18 6L6 18",
  unsure: "M8 8.5a4 4 0 1 1 6.2 3.3C12.8 12.7 12 13.3 12 15M12 19.5v.1",
  waiting: "M5 12h.1M12 12h.1M19 12h.1",
  back: "M19 12H5M11 6l-6 6 6 6",
  next: "M5 12h14M13 6l6 6-6 6",
  skip: "M5 6l6 6-6 6M13 6l6 6-6 6",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  undo: "M8 4L3.5 8.5 8 13M4 8.5h10a5.75 5.75 0 0 1 0 11.5h-4",
  again: "M20 4v5h-5M19.5 9A8 8 0 1 0 20 13.5",
  play: "M7 4.5v15L19.5 12z",
  pause: "M8 5v14M16 5v14",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 9.8a3.2 3.2 0 1 0 0 6.4 3.2 3.2 0 0 0 0-6.4",
  webcam: "M12 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14M12 8a2 2 0 1 0 0 4 2 2 0 0 0 0-4M12 17v4M7 21h10",
  phone: "M8 2.5h8a2 2 0 0 1 2 2v15a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2v-15a2 2 0 0 1 2-2M11 18h2",
  photos: "M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 5M16 9h.1",
  folder: "M3 5h6l2 3h10v11H3z",
  sound: "M3 9.5v5h4l5 4.5V5L7 9.5zM16 9a4.5 4.5 0 0 1 0 6M19 6a9 9 0 0 1 0 12",
  muted: "M3 9.5v5h4l5 4.5V5L7 9.5zM16.5 9.5l5 5M21.5 9.5l-5 5",
  menu: "M4 6h16M4 12h16M4 18h16",
  home: "M3 11.5L12 3l9 8.5M5.5 10v10.5h13V10M10 20.5v-6h4v6",
  book: "M12 6.5C10 4.5 6 4.5 3 5v14c3-.5 7-.5 9 1.5 2-2 6-2 9-1.5V5c-3-.5-7-.5-9 1.5v14",
  whistle: "M9 8a6 6 0 1 0 6 6v-.5l7-1.5V8zM9 14h.1M7 4.5L6 3M11.5 4.5v-2M16 4.5L17 3",
  trophy: "M7 3.5h10V10a5 5 0 0 1-10 0zM7 5.5H3.5c0 4 1 5.5 3.8 6M17 5.5h3.5c0 4-1 5.5-3.8 6M12 15v5.5M8 20.5h8",
  bulb: "M9 17.5c0-3-3.5-4-3.5-8.5a6.5 6.5 0 0 1 13 0c0 4.5-3.5 5.5-3.5 8.5zM10 21.5h4",
  bin: "M4 7h16M9 7V3.5h6V7M6 7l1 13.5h10L18 7M10 11v5.5M14 11v5.5",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  flag: "M5 21V4M5 4.5c5-3 8 3 14 0v9.5c-6 3-9-3-14 0",
  bolt: "M13.5 2.5L4.5 14H11l-.5 7.5 9-11.5H13z",
  hourglass: "M6 3h12M6 21h12M7.5 3c0 6 4.5 6 4.5 9s-4.5 3-4.5 9M16.5 3c0 6-4.5 6-4.5 9s4.5 3 4.5 9",
  card: "M7 3h10a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2M12 9l2.2 3-2.2 3-2.2-3z",
  box: "M12 3l8.5 4.5v9L12 21l-8.5-4.5v-9zM3.5 7.5L12 12l8.5-4.5M12 12v9",
  speech: "M4 4.5h16V16h-8l-5 4.5V16H4zM8.5 10.2h7",
  voice: "M4 4.5h16V16h-8l-5 4.5V16H4zM8.5 9.5v1.5M12 8v4.5M15.5 9.5v1.5",
  no_voice: "M4 4.5h16V16h-8l-5 4.5V16H4zM10 8.2l4 4M14 8.2l-4 4",
  download: "M12 3.5V15M7 10.5l5 5 5-5M4.5 20.5h15",
  warning: "M12 3.5L2.5 20h19zM12 10v4M12 17v.1",
  frame: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M12 12h.1",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  vote: "M8 11l4-7.5c2 0 2.5 1.5 2 3.5l-.5 2.5H20l-1.5 10.5H8zM3.5 11v9",
};

export function icon(name) {
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
}

export function stars(count) {
  const d = "M12 2l3 6.4 7 .9-5.2 4.8 1.4 6.9-6.2-3.4L5.8 21l1.4-6.9L2 9.3l7-.9z";
  const star = () => h("svg", { viewBox: "0 0 24 24" }, h("path", { d }));
  return h("span.stars", { "aria-hidden": true }, Array.from({ length: count }, star));
}

export function crown() {
  return h(
    "svg.crown",
    { viewBox: "0 0 100 70", "aria-hidden": true },
    h("path", { d: "M16 64L7 20l25 18L50 9l18 29 25-18-9 44z" }),
    [
      [7, 18],
      [50, 8],
      [93, 18],
      [50, 48],
    ].map(([cx, cy]) => h("circle", { cx, cy, r: 5.5 })),
  );
}
