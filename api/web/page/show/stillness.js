// Decides when to take a picture automatically: the scene has changed since the last one, and is still again.

const [WIDTH, HEIGHT] = [64, 36];
const STILL_MS = 240;
const DIFFERS_BY = 24; // grey levels: more than noise, and than a tremor at this size
// The share of pixels that may change in a still scene. It grows each second up to `most`, as no child holds still.
const RESTING = { share: 0.025, growth: 0.03, most: 0.12 };
const NEW_FROM = 0.015;

/** Pass each frame to `see`, which returns whether to take a picture. Call `take` when a picture has been taken. */
export function stillness() {
  const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext("2d", { willReadFrequently: true });
  context.imageSmoothingQuality = "medium";
  let [frames, taken, changedAt] = [[], null, null];

  function see(picture, at) {
    context.drawImage(picture, 0, 0, WIDTH, HEIGHT);
    const grey = context.getImageData(0, 0, WIDTH, HEIGHT).data.filter((_, index) => index % 4 === 1);
    frames = [...frames.filter((_, index) => !(frames[index + 1]?.at <= at - STILL_MS)), { grey, at }];
    if (!taken || changed(grey, taken) > NEW_FROM) changedAt ??= at;
    if (changedAt === null || at - frames[0].at < STILL_MS) return false;
    const allowed = Math.min(RESTING.share + (RESTING.growth * (at - changedAt)) / 1000, RESTING.most);
    return at - changedAt >= STILL_MS && frames.every((frame) => changed(grey, frame.grey) < allowed);
  }

  return {
    see,
    take: () => ([taken, changedAt] = [frames.at(-1).grey, null]),
    /** Makes `see` ask for a picture again, even if nothing moves. */
    forget: () => (taken = null),
  };
}

const changed = (one, other) => one.filter((level, at) => Math.abs(level - other[at]) > DIFFERS_BY).length / one.length;
