// Works the replay board's controls, and leaves what the page shows in its title.
{
  const element = (id) => document.getElementById(id);
  const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  const set = (id, value, event) => {
    element(id).value = value;
    element(id).dispatchEvent(new Event(event));
  };
  const all = (selector) => [...document.querySelectorAll(selector)];

  set("game", element("game").options.length - 1, "change");
  const plies = [
    () => press("End"),
    () => element("first").click(),
    () => element("next").click(),
    () => set("slider", 5, "input"),
    () => press("ArrowLeft"),
    () => element("moves").children[2].click(),
    () => all("#moves button").forEach(() => press("ArrowRight")),
  ].map((action) => {
    action();
    return Number(element("ply").textContent.match(/^Ply (\d+)/)?.[1] ?? 0);
  });
  document.title = JSON.stringify({
    plies,
    position: element("position").textContent,
    pieces: all("[data-piece]").map((piece) => piece.dataset.piece).join(""),
    landed: all(".landed").length,
    removed: all(".removed").length,
    injected: all("img").length,
    title: element("game").selectedOptions[0].textContent,
  });
}
