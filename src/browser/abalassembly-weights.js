// Paste all of this into the console of Abalassembly's page. It answers whether the weights took.
/* global applyLabChampion, AI_WEIGHT_PRESETS, AI_WORKER_CODE */
/* exported loadIntoAbalassembly */

/** @param {Record<string, number>} weights */
function loadIntoAbalassembly(weights) {
  if (typeof applyLabChampion !== "function" || typeof AI_WEIGHT_PRESETS !== "object") {
    return "pentalab: NOT loaded. This page is not Abalassembly, or no longer loads a champion in a way that the lab knows.";
  }
  const names = Object.keys(weights);
  const unknown = names.filter((name) => weights[name] !== 0 && typeof AI_WORKER_CODE === "string" && !AI_WORKER_CODE.includes(name));
  if (unknown.length > 0) return `pentalab: NOT loaded. This version of Abalassembly does not count ${unknown.join(", ")}.`;

  const earlier = localStorage.getItem("abaLabChampion");
  localStorage.setItem("abaLabChampion", JSON.stringify(weights));
  localStorage.setItem("abaLabChampionBase", "texel");
  localStorage.setItem("abaLabUse", "1");
  applyLabChampion();
  const replaced = earlier === null ? "" : ` The champion that was stored before: ${earlier}`;
  // Later versions give a champion a preset of its own, for their higher levels.
  const { labo, balanced } = AI_WEIGHT_PRESETS;
  const changed = names.filter((name) => (labo ?? balanced)?.[name] !== weights[name]);
  if (changed.length > 0) return `pentalab: NOT loaded as they are. The page has other values for ${changed.join(", ")}.${replaced}`;
  const where = labo ? "from level 4 up, in the styles Auto and \u00c9quilibr\u00e9" : "in the style \u00c9quilibr\u00e9";
  return `pentalab: loaded. These weights play ${where}.${replaced}`;
}
