// Speech synthesis with local voices only, since an online voice would send the players' names to a third party.

import { recall, remember } from "./memory.js";
import { redraw } from "./redraw.js";
import { isMuted } from "./sound.js";
import { status } from "./status.js";
import { language, t } from "./text.js";
import { toast } from "./toast.js";

const RATE = 0.95;
const HOME_REGIONS = ["fr-FR", "en-GB", "en-US"];
// Apple's joke and character voices. Safari identifies them by `voiceURI`; other browsers give only their names.
const NOVELTY_ADDRESS = /^com\.apple\.(eloquence|speech\.synthesis\.voice\.(?!Alex))/;
const NOVELTY_NAMES = `Albert|Bad News|Bahh|Bells|Boing|Bubbles|Cellos|Eddy|Flo|Fred|Good News|Grandma|Grandpa|Jester
|Junior|Kathy|Organ|Ralph|Reed|Rocko|Sandy|Shelley|Superstar|Trinoids|Whisper|Wobble|Zarvox`.split(/\s*\|/);
const speech = window.speechSynthesis;

let chosen = recall("aloud");
speech?.addEventListener?.("voiceschanged", redraw);
speech?.getVoices(); // the first call only starts loading them

// iOS blocks speech until something is spoken during a user gesture. An empty text is silent and sends no data.
addEventListener("click", () => speech?.speak(new SpeechSynthesisUtterance("")), { capture: true, once: true });

/** Whether speech is on. By default it is on if a player cannot read, and on the host when pairs are shown. */
export const isAloud = () => Boolean(localVoice()) && (chosen ?? isWanted(status.game));

const isWanted = (game) =>
  Boolean(game) && ((game.origin === "shown" && status.isHost) || game.players.some(({ reads }) => reads === false));

export function toggleAloud() {
  if (!localVoice()) return toast(t("voice.none"), { problem: true });
  remember("aloud", (chosen = !isAloud()));
  hush();
  speak(t("voice.ready"));
  redraw();
}

export const hush = () => speech?.cancel();

/** Queues `text` after any current speech. The text must be in the language `spoken`. */
export function speak(text, spoken = language()) {
  const voice = localVoice(spoken);
  if (!text || !voice || !isAloud() || isMuted()) return;
  speech.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang, rate: RATE }));
}

// With no voice set, a browser may pick an online one, so nothing is spoken if there is no local voice.
function localVoice(spoken = language()) {
  const voices = speech?.getVoices().filter(({ localService, lang }) => localService && lang.startsWith(spoken)) ?? [];
  const ordinary = voices.filter((voice) => !isNovelty(voice));
  const defaults = voices.filter((voice) => voice.default); // Safari marks every voice as the default
  const regional = [navigator.language, ...HOME_REGIONS].map((region) => ordinary.find(({ lang }) => lang === region));
  return (defaults.length === 1 && defaults[0]) || regional.find(Boolean) || ordinary[0] || voices[0];
}

const isNovelty = ({ name, voiceURI }) => NOVELTY_ADDRESS.test(voiceURI) || NOVELTY_NAMES.includes(name.split(" (")[0]);
