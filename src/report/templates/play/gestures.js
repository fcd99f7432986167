// Taps, drags and keys on the board.
"use strict";
/* global byId, CELL, layOut, offers, selectionOf, tapsAfter, tapsWith */
/* exported listenToBoard */

/**
 * @typedef {object} Hand What the gestures act on.
 * @property {() => SpeltMove[]} moves Empty unless it is the person's turn.
 * @property {() => string[]} taps
 * @property {(taps: string[]) => void} select
 * @property {(move: string) => void} play
 */

/** A drag takes a piece along only if it passes this near its centre, so one that grazes a neighbour leaves it. */
const PICKING_REACH = 14;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {Geometry} geometry
 * @param {Hand} hand
 */
function listenToBoard(geometry, hand) {
  const svg = /** @type {SVGSVGElement} */ (/** @type {Element} */ (byId("board")));
  const { centres } = layOut(geometry);
  const names = geometry.squares.map(({ name }) => name);
  /** @type {{start: string | undefined, isDrag: boolean} | null} */
  let press = null;

  /** @type {(point: number[], reach: number) => string | undefined} */
  function cellNear([x, y], reach) {
    const distances = centres.map((centre) => Math.hypot(centre[0] - x, centre[1] - y));
    const least = Math.min(...distances);
    return least <= reach ? names[distances.indexOf(least)] : undefined;
  }

  /** @type {(event: PointerEvent, reach?: number) => string | undefined} */
  function cellUnder(event, reach = 0.65 * CELL) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
    return cellNear([x, y], reach);
  }

  /** @param {string} cell */
  function tap(cell) {
    const offered = offers(hand.moves(), hand.taps());
    const chosen = offered.find(({ targets }) => targets.includes(cell));
    const isShared = offered.some(({ from, to }) => to.includes(cell) && !from.includes(cell));
    if (chosen !== undefined) hand.play(chosen.move);
    else if (!isShared) hand.select(tapsAfter(hand.moves(), hand.taps(), cell));
  }

  /**
   * A drag that begins on a selected piece takes the whole selection along.
   * @param {string} cell
   */
  function beginDrag(cell) {
    const selected = selectionOf(hand.moves(), hand.taps());
    hand.select(tapsWith(hand.moves(), selected.includes(cell) ? selected : [], cell) ?? []);
  }

  /**
   * The piece that was passed last goes there, and the others with it.
   * @param {string} cell
   */
  function drop(cell) {
    const held = hand.taps().at(-1) ?? "";
    const offered = offers(hand.moves(), hand.taps());
    const byHeld = offered.find(({ from, to }) => to[from.indexOf(held)] === cell && !from.includes(cell));
    const inLine = offered.find(({ from, to, targets }) => targets.includes(cell) && to.some((other) => from.includes(other)));
    const chosen = byHeld ?? inLine;
    if (chosen !== undefined) hand.play(chosen.move);
  }

  svg.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    press = { start: cellUnder(event), isDrag: false };
    // So that a drag that leaves the board still ends here.
    svg.setPointerCapture(event.pointerId);
  });
  svg.addEventListener("pointermove", (event) => {
    if (!event.isPrimary || press?.start === undefined) return;
    if (!press.isDrag && cellUnder(event) !== press.start) {
      press.isDrag = true;
      beginDrag(press.start);
    }
    const passed = cellUnder(event, PICKING_REACH);
    if (!press.isDrag || passed === undefined || [undefined, passed].includes(hand.taps().at(-1))) return;
    const taps = tapsWith(hand.moves(), hand.taps(), passed);
    if (taps !== null) hand.select(taps);
  });
  svg.addEventListener("pointerup", (event) => {
    if (!event.isPrimary || press === null) return;
    const { start, isDrag } = press;
    const cell = cellUnder(event);
    press = null;
    if (cell !== undefined && isDrag) drop(cell);
    else if (cell !== undefined && cell === start) tap(cell);
  });
  svg.addEventListener("pointercancel", () => (press = null));

  /** @param {Event} event */
  const cellOf = ({ target }) => /** @type {Element} */ (target).getAttribute("data-tap");
  // A screen reader clicks without a pointer.
  svg.addEventListener("click", (event) => {
    const cell = cellOf(event);
    if (event.detail === 0 && cell !== null) tap(cell);
  });
  svg.addEventListener("keydown", (event) => {
    const cell = cellOf(event);
    if (cell === null || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) {
      const [x, y] = centres[names.indexOf(cell)];
      const [across, down] = ARROWS[event.key];
      // Among hexagons, up leans left and down leans right, so that each undoes the other.
      const next = cellNear([x + CELL * across + 2 * down, y + 0.9 * CELL * down], 0.65 * CELL);
      /** @type {SVGElement | null} */ (svg.querySelector(`[data-tap="${next}"]`))?.focus();
    } else if (event.key === "Enter" || event.key === " ") {
      tap(cell);
    } else if (event.key === "Escape") {
      hand.select([]);
    } else {
      return;
    }
    event.preventDefault();
  });
}
