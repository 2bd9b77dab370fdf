// The parts of a learned object's display that referee mode and the list of learned objects share.

import { attempt, remove } from "../core/api.js";
import { confirm } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/text.js";

export const nameOf = (learned) => learned.name ?? t(learned.damaged ? "learned.damaged" : "learned.unnamed");

export const portrait = ({ id }) => h("img", { src: `/api/learned/${id}/picture.jpg`, alt: "", loading: "lazy" });

/** Asks for confirmation, then deletes the learned object. Resolves to whether the user confirmed. */
export async function forget(learned) {
  const title = t("learned.forget_named", { name: nameOf(learned) });
  if (!(await confirm({ title, text: t("learned.forget_text"), yes: t("learned.forget"), danger: true }))) return false;
  await attempt(() => remove(`/api/learned/${learned.id}`));
  return true;
}
