// Every sound is a few synthesised notes. A note is [frequency in Hz, start in seconds, length in seconds].

import { recall, remember } from "./memory.js";
import { redraw } from "./redraw.js";

const [G3, C4, E4, G4, C5, E5, G5, C6] = [196, 262, 330, 392, 523, 659, 784, 1047];
const ALARM = [0, 0.7, 1.4].flatMap((at) => [
  [G5, at, 0.12],
  [C6, at + 0.13, 0.12],
  [G5, at + 0.26, 0.12],
  [C6, at + 0.39, 0.25],
]);
const TUNES = {
  tick: { wave: "triangle", notes: [[C5, 0, 0.12]] },
  go: {
    wave: "square",
    notes: [
      [C5, 0, 0.1],
      [G5, 0.1, 0.1],
      [C6, 0.2, 0.5],
    ],
  },
  placed: {
    wave: "sine",
    notes: [
      [G4, 0, 0.08],
      [G5, 0.07, 0.16],
    ],
  },
  yes: {
    wave: "triangle",
    notes: [
      [E5, 0, 0.12],
      [C6, 0.12, 0.35],
    ],
  },
  no: {
    wave: "sawtooth",
    notes: [
      [C4, 0, 0.18],
      [G3, 0.2, 0.45],
    ],
  },
  unsure: {
    wave: "triangle",
    notes: [
      [G4, 0, 0.14],
      [E4, 0.16, 0.14],
      [C5, 0.32, 0.3],
    ],
  },
  challenge: { wave: "square", notes: ALARM, buzz: [400, 200, 400, 200, 800] },
  fanfare: {
    wave: "square",
    notes: [
      [G4, 0, 0.14],
      [C5, 0.15, 0.14],
      [E5, 0.3, 0.14],
      [G5, 0.45, 0.3],
      [E5, 0.78, 0.14],
      [G5, 0.93, 0.9],
      [C5, 0.93, 0.9],
    ],
    buzz: [200],
  },
};
const VOLUME = { sine: 0.4, triangle: 0.4, square: 0.16, sawtooth: 0.14 }; // so that all seem equally loud

let audio = null;
let muted = recall("muted", false);

export const isMuted = () => muted;
/** Whether sound can play. Browsers block audio until the user has interacted with the page. */
export const canRing = () => audio?.state === "running" || !window.AudioContext;

export function toggleSound() {
  muted = !muted;
  remember("muted", muted);
  play("placed");
  redraw();
}

export function unlockSoundOnTouch() {
  const unlock = () => {
    if (canRing() || navigator.userActivation?.hasBeenActive === false) return;
    // Without this, an iPhone in silent mode would not ring.
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    audio ??= new AudioContext();
    audio.onstatechange = redraw;
    audio.resume().catch(() => {});
  };
  for (const gesture of ["click", "keydown"]) addEventListener(gesture, unlock, true);
}

export function play(name) {
  if (muted || audio?.state !== "running") return;
  const { wave, notes, buzz } = TUNES[name];
  for (const [frequency, start, length] of notes) {
    const at = audio.currentTime + start;
    const oscillator = new OscillatorNode(audio, { type: wave, frequency });
    const envelope = new GainNode(audio, { gain: 0 });
    envelope.gain.setValueAtTime(0, at);
    envelope.gain.linearRampToValueAtTime(VOLUME[wave], at + 0.015);
    envelope.gain.exponentialRampToValueAtTime(0.01, at + length);
    oscillator.connect(envelope).connect(audio.destination);
    oscillator.start(at);
    oscillator.stop(at + length);
  }
  if (buzz) navigator.vibrate?.(buzz);
}
