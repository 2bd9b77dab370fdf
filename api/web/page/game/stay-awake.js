// Nobody touches the laptop while they search the house, and it must not doze off. Browsers that cannot promise it refuse.

// A hidden page loses its lock, and Safari grants a page's first only during a gesture: after a reload there was none.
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
