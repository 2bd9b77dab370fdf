// Holds a screen wake lock, where the browser allows it, since nobody touches the laptop while searching the house.

// The lock is requested again on these events: a hidden page loses it, and Safari grants the first only in a gesture.
const OCCASIONS = ["visibilitychange", "click", "keydown"];

export function stayAwake() {
  let lock = null;
  let isAsking = false;
  let isOver = false;
  const ask = async () => {
    if (document.hidden || isAsking || (lock && !lock.released)) return;
    isAsking = true;
    lock = await navigator.wakeLock?.request("screen").catch(() => null);
    isAsking = false;
    if (isOver) lock?.release();
  };
  for (const occasion of OCCASIONS) document.addEventListener(occasion, ask);
  ask();
  return () => {
    for (const occasion of OCCASIONS) document.removeEventListener(occasion, ask);
    isOver = true;
    lock?.release();
  };
}
