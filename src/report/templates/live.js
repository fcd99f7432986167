// Keeps an open report fresh. A page on a disk may fetch nothing, so the run also writes it as a script, which calls `pentalabNews`.
"use strict";

/**
 * @typedef {object} News
 * @property {number} written In milliseconds since 1970.
 * @property {number} interval Until the next.
 * @property {string} state
 * @property {string | null} page Null if the run was stopped in a hurry.
 */

(() => {
  const SHORTEST_WAIT = 2000;
  /** A run may also be busy for a while with something that is no game. */
  const LEAST_SILENCE = 45000;

  const banner = /** @type {HTMLElement} */ (document.getElementById("live"));
  /** @type {Omit<News, "page">} */
  let latest = { written: Number(banner.dataset.written), interval: SHORTEST_WAIT, state: "running" };

  /** @param {ParentNode} page */
  const partsOf = (page) => /** @type {HTMLElement[]} */ ([...page.querySelectorAll("[data-part]")]);
  /** Each part as it was written, before any script or reader changed it. */
  const written = new Map(partsOf(document).map((part) => [part.dataset.part, part.innerHTML]));

  /** @param {number} milliseconds */
  function timeText(milliseconds) {
    const seconds = Math.max(0, Math.round(milliseconds / 1000));
    return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  }

  function showState() {
    const age = Date.now() - latest.written;
    const isSilent = age > LEAST_SILENCE + 2 * latest.interval;
    if (latest.state !== "running") {
      banner.dataset.state = "ended";
      banner.textContent = `The run has ended: it is ${latest.state}.`;
    } else if (isSilent) {
      banner.dataset.state = "silent";
      banner.textContent = `The run has been silent for ${timeText(age)}. It may have been killed, or its computer may be asleep.`;
    } else {
      banner.dataset.state = "running";
      banner.textContent = `Running. Refreshed ${timeText(age)} ago.`;
    }
  }

  /**
   * A part in which the reader has selected text waits for the next news.
   * @param {HTMLElement} part
   * @param {string} html
   */
  function renew(part, html) {
    const selection = getSelection();
    const isBeingRead = latest.state === "running" && selection !== null && !selection.isCollapsed && selection.containsNode(part, true);
    if (isBeingRead || written.get(part.dataset.part) === html) return;
    const opened = [...part.querySelectorAll("details[open] > summary")].map((summary) => summary.textContent);
    const scrolled = [...part.querySelectorAll(".scroll")].map((frame) => frame.scrollLeft);
    const focusable = () => /** @type {HTMLElement[]} */ ([...part.querySelectorAll("a, button, summary")]);
    const focused = focusable().findIndex((element) => element === document.activeElement);

    part.innerHTML = html;
    written.set(part.dataset.part, html);
    part.dispatchEvent(new Event("renewed", { bubbles: true }));
    for (const details of part.querySelectorAll("details")) details.open = opened.includes(details.firstElementChild?.textContent ?? "");
    part.querySelectorAll(".scroll").forEach((frame, index) => (frame.scrollLeft = scrolled[index] ?? 0));
    focusable()[focused]?.focus({ preventScroll: true });
  }

  /** @param {Document} page */
  function takeParts(page) {
    const own = partsOf(document);
    partsOf(page).forEach((part, index) => renew(own[index], part.innerHTML));
    dispatchEvent(new CustomEvent("games", { detail: page.getElementById("games")?.textContent }));
  }

  /** @param {() => void} change After it, the section that is being read stands where it stood. */
  function keepingPlace(change) {
    const sections = [...document.querySelectorAll("main > section")];
    const anchor = scrollY > 0 ? sections.find((section) => section.getBoundingClientRect().bottom > innerHeight / 4) : undefined;
    const place = anchor?.getBoundingClientRect().top ?? 0;
    change();
    const shift = (anchor?.getBoundingClientRect().top ?? 0) - place;
    if (shift !== 0) scrollBy(0, shift);
  }

  /** @param {News} news */
  function pentalabNews({ page, ...news }) {
    if (news.written <= latest.written) return;
    latest = news;
    // A book's page and a review's have no parts, and keep the reader's place in their address.
    const isNew = page !== null && !page.includes(`data-written="${banner.dataset.written}"`);
    if (isNew && written.size === 0) location.reload();
    else if (isNew) keepingPlace(() => takeParts(new DOMParser().parseFromString(page, "text/html")));
    keepingPlace(showState);
  }

  function ask() {
    const script = document.createElement("script");
    script.src = `${banner.dataset.file}?${Date.now()}`;
    script.onload = script.onerror = () => {
      script.remove();
      askLater();
    };
    document.head.append(script);
  }

  /** A run that was stopped may be resumed, so it never stops asking. */
  function askLater() {
    setTimeout(ask, Math.max(SHORTEST_WAIT, latest.interval / 2));
  }

  Object.assign(window, { pentalabNews });
  showState();
  setInterval(() => keepingPlace(showState), 1000);
  askLater();
})();
