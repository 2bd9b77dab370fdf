// Every screen, by the first word of its address: #/game/12 opens `game` with "12". A `tile` is an icon's name, and puts
// the screen on the home screen, worded by home.<name> and home.<name>_hint. Phones open only those `forPhones`.

export const SCREENS = {
  home: { load: () => import("./screens/home.js") },
  setup: { load: () => import("./setup/screen.js") },
  game: { load: () => import("./game/screen.js") },
  phone: { load: () => import("./phone/screen.js"), forPhones: true },
  rules: { load: () => import("./screens/rules.js"), tile: "book" },
  desk: { load: () => import("./desk/screen.js"), tile: "whistle" },
  review: { load: () => import("./review/screen.js"), tile: "photos" },
  learned: { load: () => import("./desk/learned.js"), tile: "bulb" },
  history: { load: () => import("./screens/history.js"), tile: "trophy" },
};
