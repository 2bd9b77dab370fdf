// The objects that this home has taught the referee.

import { attempt, get, Refusal, remove } from "../core/api.js";
import { confirm } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { address, stylesheet } from "../core/router.js";
import { counted, language, onLanguage, t } from "../core/text.js";
import { button, iconButton } from "../parts/button.js";
import { paintDrop } from "../parts/card.js";
import { mascot } from "../parts/drawings.js";
import { frame, notice, waiting } from "../parts/frame.js";
import { verdictMark } from "../parts/verdict.js";
import { forget, nameOf, portrait } from "./learned-object.js";

await stylesheet("learned.css", import.meta.url);

export function open() {
  const state = { objects: null, problem: null };

  async function load() {
    try {
      change(state, { ...(await get("/api/learned")), problem: null });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      change(state, { problem: error.message });
    }
  }

  async function forgetAll() {
    const yes = t("learned.forget_all");
    if (await confirm({ title: yes, text: t("learned.forget_all_text"), yes, danger: true }))
      await attempt(() => remove("/api/learned"));
    await load();
  }

  function content() {
    if (state.problem)
      return notice(state.problem, { problem: true }, button(t("learned.retry"), load, { look: "small" }));
    if (!state.objects) return waiting(t("page.loading"));
    if (state.objects.length === 0) return nothingYet();
    return [
      h(
        ".learned-head",
        h("p.hint", t("learned.hint")),
        button(t("learned.forget_all"), forgetAll, { icon: "bin", look: "small ghost" }),
      ),
      h(
        "ul.learned-list",
        state.objects.map((learned) => entry(learned, async () => (await forget(learned)) && load())),
      ),
    ];
  }

  load();
  return { view: () => frame({ title: t("home.learned") }, content()), close: onLanguage(load) };
}

function entry(learned, onforget) {
  const day = new Date(learned.taught_at).toLocaleDateString(language(), { dateStyle: "medium" });
  return h(
    "li.panel",
    { key: learned.id },
    portrait(learned),
    h("h2", nameOf(learned)),
    h(
      "ul.learned-facts",
      learned.colour_name && h("li", paintDrop(learned.colour), learned.colour_name),
      learned.properties.map(({ trait, holds }) => h("li", verdictMark(holds ? "yes" : "no"), trait)),
    ),
    h("p.hint", `${day} · ${counted("learned.views", learned.views)}`),
    iconButton("bin", t("learned.forget_named", { name: nameOf(learned) }), onforget, { look: "small" }),
  );
}

function nothingYet() {
  return h(
    ".panel.stack.centred.learned-empty",
    mascot(),
    h("h2", t("learned.empty")),
    h("p", t("learned.empty_hint")),
    button(t("home.desk"), address("desk"), { look: "primary", icon: "whistle" }),
  );
}
