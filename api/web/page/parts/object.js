import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { evidence } from "./evidence.js";
import { icon } from "./icons.js";

/** The picture of a placement, or of anything with a `picture`. Its size is --picture-size. */
export function objectPicture(placement, { large = false, withEvidence = false } = {}) {
  const { picture, thumbnail, picture_size: size, judgement } = placement;
  if (!picture)
    return h("span.object-picture.none", { role: "img", "aria-label": t("object.no_picture") }, icon("box"));
  const alt = judgement?.object?.name ?? t("object.picture");
  const shape = large && size ? Math.min(Math.max(size[0] / size[1], 0.6), 1.7) : 1;
  return h(
    "span.object-picture",
    { style: { "--shape": shape } },
    h("img", { key: picture, src: large ? picture : (thumbnail ?? picture), alt, draggable: "false" }),
    withEvidence && size && evidence(judgement, size),
  );
}
