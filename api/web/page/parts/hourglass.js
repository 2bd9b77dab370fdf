import { h } from "../core/dom.js";

const GLASS = "M22 14C22 56 55 62 55 80S22 104 22 146H98C98 104 65 98 65 80S98 56 98 14Z";

/** `left` is the share of the sand that is still in the upper bulb. */
export function hourglass(left, running) {
  const upper = 80 - 54 * Math.sqrt(left); // the bulb narrows, so the level falls ever faster
  const lower = 146 - 36 * (1 - left);
  return h(
    "svg.hourglass",
    { viewBox: "0 0 120 160", "aria-hidden": true },
    h("clipPath", { id: "glass" }, h("path", { d: GLASS })),
    h("path.glass", { d: GLASS }),
    h(
      "g.grains",
      { "clip-path": "url(#glass)" },
      h("rect", { x: 0, y: upper, width: 120, height: 80 - upper }),
      left < 1 && h("path", { d: `M0 160V${lower + 14}L60 ${lower - 6}L120 ${lower + 14}V160Z` }),
      running && left > 0 && h("path.stream", { d: "M60 80V146" }),
    ),
    h("path.rim", { d: GLASS }),
    h("path.shine", { d: "M32 24c1 12 5 21 11 28" }),
    [3, 143].map((y) => h("rect.cap", { x: 10, y, width: 100, height: 14, rx: 7 })),
  );
}
