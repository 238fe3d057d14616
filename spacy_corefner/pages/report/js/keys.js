// The keyboard. Tab stops once in each group, such as a list or a chart, and the arrows move within it.
const stopsIn = (element) => [...element.querySelectorAll("a[href], button:not([hidden]), select")];

function joinGroup(group, current = null) {
  const stops = stopsIn(group);
  current ??= group.querySelector("[tabindex='0']") ?? stops[0];
  for (const stop of stops) stop.setAttribute("tabindex", stop === current ? 0 : -1);
}

// Left and right go through every stop. Up and down go by rows, if the group has any.
function nextStop(group, target, key) {
  const stops = stopsIn(group);
  if (key === "Home" || key === "End") return stops.at(key === "Home" ? 0 : -1);
  const step = key === "ArrowDown" || key === "ArrowRight" ? 1 : -1;
  const row = target.closest(".row, article, tr");
  if (!row || key === "ArrowLeft" || key === "ArrowRight") return stops[stops.indexOf(target) + step];
  const rows = [...group.querySelectorAll(".row, article, tr")];
  const next = rows[rows.indexOf(row) + step];
  if (!next) return step < 0 && state.q ? byId("search") : null;
  const cell = target.closest("td, th");
  if (cell) return stopsIn(next.cells[cell.cellIndex])[0] ?? stopsIn(next)[0];
  return stopsIn(next)[row.matches("article") ? 0 : stopsIn(row).indexOf(target)] ?? stopsIn(next)[0];
}

function listenToKeys() {
  const box = byId("search");
  addEventListener("focusin", ({ target }) => {
    const group = target.closest?.("[data-group]");
    if (group && target.hasAttribute("tabindex")) joinGroup(group, target);
  });
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const group = target.closest("[data-group]");
    const first = target === box && state.q && byId("view").querySelector(".rows a");
    if (group && /^(Arrow|Home|End)/.test(key)) nextStop(group, target, key)?.focus();
    else if (first && key === "ArrowDown") first.focus();
    else if (first && key === "Enter") first.click();
    else if (key === "/" && target !== box) { box.focus(); box.select(); }
    else if (key === "Escape" && state.q) go(addressOf(here({ q: null })));
    else return;
    event.preventDefault();
  });
}
