// Walks a book's tree. It knows no rules: every position that it can reach is in the page.
"use strict";
/* global byId, drawBoard */

/**
 * @typedef {{cells: string[], landed: number[], removed: number[], to: number}} Way
 * @typedef {{position: string, pieces: string, turn: number, moves: Way[] | null}} Stop
 */

/** @type {{geometry: Geometry & {sides: string[]}, probe: string, stops: Stop[]}} */
const tree = JSON.parse(byId("tree").textContent ?? "");

/** @param {Way} way */
const nameOf = (way) => way.cells[0];

/** @param {Way[]} path */
const stopAfter = (path) => tree.stops[path.at(-1)?.to ?? 0];

/** The moves that the address names, as far as the book has them. */
function addressedPath() {
  /** @type {Way[]} */
  const path = [];
  for (const name of (new URLSearchParams(location.hash.slice(1)).get("moves") ?? "").split(" ")) {
    const way = stopAfter(path).moves?.find((each) => nameOf(each) === name);
    if (way === undefined) break;
    path.push(way);
  }
  return path;
}

/** @param {Way[]} path */
function walkTo(path) {
  location.hash = String(new URLSearchParams({ moves: path.map(nameOf).join(" ") }));
}

/**
 * @param {Way[]} path
 * @param {Way} way
 */
function rowOf(path, way) {
  const button = document.createElement("button");
  button.textContent = nameOf(way);
  button.addEventListener("click", () => walkTo([...path, way]));
  const row = document.createElement("tr");
  for (const content of [button, ...way.cells.slice(1)]) row.insertCell().append(content);
  return row;
}

function showStop() {
  const path = addressedPath();
  const { position, pieces, turn, moves } = stopAfter(path);
  const last = path.at(-1);
  const hadFocus = byId("ways").contains(document.activeElement);
  drawBoard(tree.geometry, { pieces, landed: last?.landed ?? [], removed: last?.removed ?? [] });
  byId("line").textContent = `${last ? `After ${path.map(nameOf).join(" ")}` : "At the start"}, ${tree.geometry.sides[turn]} moves.`;
  byId("position").textContent = position;
  byId("ways").replaceChildren(...(moves ?? []).map((way) => rowOf(path, way)));
  byId("end").hidden = Boolean(moves?.length);
  byId("end").textContent = moves
    ? "The book ends here."
    : `The book goes on, but this page does not. To see more: ${tree.probe} '${position}' --html book.html`;
  byId("restart").disabled = byId("back").disabled = last === undefined;
  byId("onward").disabled = !moves?.length;
  if (hadFocus) (byId("ways").querySelector("button") ?? byId("back")).focus({ preventScroll: true });
  if (byId("board").getBoundingClientRect().top < 0) byId("board").scrollIntoView();
}

byId("restart").addEventListener("click", () => walkTo([]));
byId("back").addEventListener("click", () => walkTo(addressedPath().slice(0, -1)));
byId("onward").addEventListener("click", () => byId("ways").querySelector("button")?.click());
addEventListener("hashchange", showStop);
showStop();
