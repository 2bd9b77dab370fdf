// What this browser remembers. Private windows may refuse storage: the page then only forgets.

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
    // Nothing that the game needs is kept here.
  }
}
