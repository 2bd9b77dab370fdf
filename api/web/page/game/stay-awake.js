// Nobody touches the laptop while they search the house, and it must not doze off. Browsers that cannot promise it refuse.

export function stayAwake() {
  let lock = null;
  const ask = () => {
    if (!document.hidden) lock = navigator.wakeLock?.request("screen").catch(() => null);
  };
  document.addEventListener("visibilitychange", ask); // a hidden page loses its lock
  ask();
  return async () => {
    document.removeEventListener("visibilitychange", ask);
    (await lock)?.release();
  };
}
