// The game's objects on one picture, drawn in the browser.

import { counted, dated, t } from "../core/text.js";
import { objectName, playerOf } from "../game/facts.js";
import { headline } from "../game/podium.js";
import { PAWN_COLOURS } from "../parts/pawn.js";

const [WIDTH, HEIGHT] = [1800, 1200]; // a 15 × 10 cm print
const [MARGIN, HEAD, FOOT] = [50, 215, 120];
const PRINT_SHAPE = 1.2; // a print's height divided by its width
const LARGEST_PRINT = 520;
const MOST_PRINTS = 60;
const [NIGHT, GLOW, INK, PAPER, YELLOW, MIST] = ["#1d0d4a", "#472a9a", "#21103f", "#fff8e9", "#ffc624", "#d3c6ff"];
const FONT = '"Fredoka One", sans-serif';

export async function drawCollage(canvas, game) {
  const pen = Object.assign(canvas, { width: WIDTH, height: HEIGHT }).getContext("2d");
  const pictured = game.placements.filter(({ picture }) => picture);
  const finds = pictured.filter(({ counts, stands }) => counts && stands);
  const [, ...loaded] = await Promise.all([
    document.fonts.load(`1em ${FONT}`).catch(() => {}),
    ...(finds.length ? finds : pictured).slice(0, MOST_PRINTS).map(withImage),
  ]);
  const prints = loaded.filter(({ image }) => image.naturalWidth);
  const sky = pen.createRadialGradient(WIDTH / 2, 0, 0, WIDTH / 2, 0, WIDTH * 0.8);
  [GLOW, NIGHT].forEach((colour, stop) => sky.addColorStop(stop, colour));
  box(pen, sky, 0, 0, WIDTH, HEIGHT);
  write(pen, headline(game), WIDTH / 2, 90, 96, YELLOW, WIDTH - 2 * MARGIN);
  write(pen, `Sens Dessus Dessous · ${dated(game.created_at)}`, WIDTH / 2, 170, 34, MIST, WIDTH);
  spots(prints.length).forEach((spot, index) => print(pen, game, prints[index], spot, index));
  scores(pen, game);
}

async function withImage(placement) {
  const image = Object.assign(new Image(), { src: placement.picture });
  await image.decode().catch(() => {}); // a picture that was lost is left out
  return { placement, image };
}

/** The grid in which the prints are largest, with its last row centred. */
function spots(count) {
  const [across, down] = [WIDTH - 2 * MARGIN, HEIGHT - HEAD - FOOT];
  const sizeIn = (rows) => Math.min(across / Math.ceil(count / rows), down / rows / PRINT_SHAPE, LARGEST_PRINT);
  const rows = Array.from({ length: count }, (_, index) => index + 1).reduce(
    (best, rows) => (sizeIn(rows) > sizeIn(best) ? rows : best),
    1,
  );
  const [size, columns] = [sizeIn(rows), Math.ceil(count / rows)];
  const step = Math.min(across / columns, size * 1.1);
  return Array.from({ length: count }, (_, index) => {
    const row = Math.floor(index / columns);
    const inRow = Math.min(columns, count - row * columns);
    return {
      x: WIDTH / 2 + ((index % columns) - (inRow - 1) / 2) * step,
      y: HEAD + down / 2 + (row - (rows - 1) / 2) * size * PRINT_SHAPE,
      width: size * 0.92,
    };
  });
}

function print(pen, game, { placement, image }, { x, y, width }, index) {
  const [height, edge] = [width * PRINT_SHAPE, width * 0.05];
  const side = width - 2 * edge;
  pen.save();
  pen.translate(x, y);
  pen.rotate((((index * 37) % 9) - 4) * 0.014); // tilts each print by a repeatable angle
  box(pen, colourOf(playerOf(game, placement.player)), -width / 2, -height / 2, width, height, edge);
  box(pen, PAPER, -side / 2, edge - height / 2, side, side);
  const scale = side / Math.max(image.naturalWidth, image.naturalHeight);
  const [across, down] = [image.naturalWidth * scale, image.naturalHeight * scale];
  pen.drawImage(image, -across / 2, edge - height / 2 + (side - down) / 2, across, down);
  const caption = placement.card?.text ?? objectName(placement) ?? "";
  write(pen, caption, 0, (side + edge) / 2, width * 0.115, INK, side);
  pen.restore();
}

function scores(pen, game) {
  const { accounts } = game.ledger;
  const step = Math.min((WIDTH - 2 * MARGIN) / accounts.length, 440);
  accounts.forEach(({ player, points }, index) => {
    const [x, y] = [WIDTH / 2 + (index - (accounts.length - 1) / 2) * step, HEIGHT - FOOT / 2 - 5];
    const words = t("collage.score", { player, points: counted("card.points", points) });
    box(pen, colourOf(playerOf(game, player)), x - step / 2 + 8, y - 32, step - 16, 64, 32);
    write(pen, words, x, y, 36, INK, step - 50);
  });
}

const colourOf = ({ colour }) => PAWN_COLOURS[colour] ?? PAWN_COLOURS.white;

function box(pen, fill, x, y, width, height, radius = 0) {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

/** Draws text centred on (x, y), shrunk if needed to fit in `room` pixels. */
function write(pen, text, x, y, size, colour, room) {
  Object.assign(pen, { font: `${size}px ${FONT}`, fillStyle: colour, textAlign: "center", textBaseline: "middle" });
  pen.font = `${size * Math.min(1, room / pen.measureText(text).width)}px ${FONT}`;
  pen.fillText(text, x, y);
}
