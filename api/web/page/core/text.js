// The sentences of api/translations/data, in the page's language.

import { recall, remember } from "./memory.js";
import { redraw } from "./redraw.js";
import { toast } from "./toast.js";

export const LANGUAGES = { fr: "Français", en: "English" };

let current = "en";
let sentences = {};
const listeners = new Set();

export const language = () => current;

export function t(key, values = {}) {
  if (!Object.hasOwn(sentences, key)) console.error(`No translation for ${key}`);
  return elided(sentences[key] ?? key, values).replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

// French says "l'objet de Léo", but "l'objet d'Éloïse".
function elided(sentence, values) {
  if (current !== "fr") return sentence;
  return sentence.replace(/\bde (?=\{(players?)\})/g, (whole, name) =>
    /^[aeiouœæ]/.test(folded(values[name] ?? "")) ? "d'" : whole,
  );
}

/** Uses `<key>_one` or `<key>_other`, by the language's own rule: in French, zero is singular. */
export function counted(key, count, values = {}) {
  const form = new Intl.PluralRules(current).select(count) === "one" ? "one" : "other";
  return t(`${key}_${form}`, { count, ...values });
}

/** The server quotes the manual's rule numbers, such as "(R8)", which the page's rules do not have. */
export const withoutRule = (sentence) => sentence.replace(/ \(R\d{1,2}\)(?=\.)/g, "");

export const listed = (words) => new Intl.ListFormat(current).format(words);

export const dated = (seconds) =>
  new Date(seconds * 1000).toLocaleString(current, { dateStyle: "long", timeStyle: "short" });

/** Removes case and accents, to compare what people type. */
export const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** Loads the language that was chosen in this browser, or `fallback` if there is none. */
export async function loadLanguage(fallback) {
  const chosen = [recall("language"), fallback, "en"].find((code) => Object.hasOwn(LANGUAGES, code));
  const response = await fetch(`/api/translations/${chosen}`);
  if (!response.ok) throw new Error(`Translations: ${response.status}`);
  sentences = await response.json();
  const changed = chosen !== current;
  current = document.documentElement.lang = chosen;
  if (changed) for (const listener of listeners) listener();
  redraw();
}

export function chooseLanguage(code) {
  remember("language", code);
  return loadLanguage(code).catch(() => toast(t("page.unreachable"), { problem: true }));
}

/** Calls `listener` when the language changes, to refetch server text. Returns the function that stops listening. */
export function onLanguage(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
