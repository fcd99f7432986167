// The report's table of contents, its copy buttons, the values under a pointer, and the cues of wide tables.
"use strict";

function listContents() {
  const links = [...document.querySelectorAll("section:not([hidden]) h2")].map((heading) => {
    const title = heading.textContent ?? "";
    heading.id = `section-${title.toLowerCase().replaceAll(/\W+/g, "-")}`;
    const link = document.createElement("a");
    link.href = `#${heading.id}`;
    link.textContent = title;
    return link;
  });
  const nav = /** @type {HTMLElement} */ (document.querySelector("nav"));
  if (nav.textContent !== links.map((link) => link.textContent).join("")) nav.replaceChildren(...links);
}

/** @param {HTMLElement} button */
async function copy(button) {
  const source = /** @type {HTMLElement} */ (document.getElementById(button.dataset.copies ?? ""));
  const status = /** @type {HTMLElement} */ (document.getElementById("copied"));
  try {
    await navigator.clipboard.writeText(source.textContent ?? "");
    status.textContent = document.getElementById("export-warning") ? "Copied. Mind the warning below." : "Copied.";
  } catch {
    // A browser may keep its clipboard from a page, and the user can still copy a selection.
    source.closest("details")?.setAttribute("open", "");
    getSelection()?.selectAllChildren(source);
    status.textContent = "The browser did not allow that. The text is selected below.";
  }
}

/**
 * Shows the value of the point nearest to a pointer.
 * @param {SVGSVGElement} chart
 * @param {PointerEvent} event
 */
function read(chart, event) {
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM()?.inverse());
  const points = [...chart.querySelectorAll("polyline")].flatMap((line) => {
    /** @type {string[]} */
    const readings = JSON.parse(line.dataset.readings ?? "[]");
    return [...line.points].map(({ x, y }, index) => ({ x, y, reading: readings[index] }));
  });
  if (points.length === 0) return;
  // The height only chooses between lines.
  /** @param {{x: number, y: number}} point */
  const distance = ({ x, y }) => Math.abs(x - at.x) + Math.abs(y - at.y) / 20;
  const nearest = points.reduce((best, next) => (distance(next) < distance(best) ? next : best));
  for (const [name, value] of Object.entries({ cx: nearest.x, cy: nearest.y, r: 4 })) {
    chart.querySelector(".pointer")?.setAttribute(name, String(value));
  }
  // The curve's readings are too long to stand within it.
  (chart.querySelector(".reading") ?? document.getElementById("curve-reading"))?.replaceChildren(nearest.reading);
}

/**
 * Says so above a table for as long as it is wider than the page.
 * @param {Element} frame
 */
function cueScrolling(frame) {
  const cue = document.createElement("p");
  cue.className = "cue quiet";
  cue.textContent = "Scroll the table sideways for more →";
  frame.before(cue);
  const update = () => (cue.hidden = frame.scrollWidth <= frame.clientWidth);
  new ResizeObserver(() => requestAnimationFrame(update)).observe(frame);
  update();
}

/** @param {Element} part */
function enliven(part) {
  listContents();
  part.querySelectorAll(".scroll").forEach(cueScrolling);
  for (const button of part.querySelectorAll("button")) {
    if (button.dataset.copies) button.addEventListener("click", () => copy(button));
  }
  for (const chart of part.querySelectorAll("svg")) {
    if (!chart.classList.contains("chart")) continue;
    chart.addEventListener("pointermove", (event) => read(chart, event));
    chart.addEventListener("pointerdown", (event) => read(chart, event));
  }
}

enliven(document.body);
addEventListener("renewed", ({ target }) => enliven(/** @type {Element} */ (target)));
addEventListener("games", listContents);
