// The screens, by the first URL segment: #/game/12 opens `game` with "12". Phones may open only those `forPhones`.

export const SCREENS = {
  home: { load: () => import("./screens/home.js") },
  setup: { load: () => import("./setup/screen.js") },
  count: { load: () => import("./setup/count.js") },
  game: { load: () => import("./game/screen.js") },
  phone: { load: () => import("./phone/screen.js"), forPhones: true },
  rules: { load: () => import("./screens/rules.js") },
  desk: { load: () => import("./desk/screen.js") },
  review: { load: () => import("./review/screen.js") },
  learned: { load: () => import("./desk/learned.js") },
  history: { load: () => import("./screens/history.js") },
};
