// Preferences in localStorage. A private window may refuse storage, in which case nothing is remembered.

export function recall(name, fallback = null) {
  try {
    return JSON.parse(localStorage.getItem(`referee.${name}`)) ?? fallback;
  } catch {
    return fallback;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`referee.${name}`, JSON.stringify(value));
  } catch {
    // The failure is harmless: nothing that the game needs is stored here.
  }
}
