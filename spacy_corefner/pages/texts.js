// A cluster lights up under the pointer. A click or the keyboard keeps it lit, until Esc.
let pinned = [];
let lit = [];

function clusterAt(target) {
  const piece = target.closest("[data-clusters]");
  if (!piece) return [];
  // The innermost mention's cluster comes last.
  const number = piece.dataset.clusters.split(" ").pop();
  return [...piece.closest(".text").querySelectorAll(`[data-clusters~="${number}"]`)];
}

function light(pieces) {
  for (const piece of lit) piece.classList.remove("lit");
  lit = pieces;
  for (const piece of lit) piece.classList.add("lit");
}

function pin(pieces) {
  pinned = pieces;
  light(pinned);
}

document.addEventListener("mouseover", (event) => {
  light(pinned.length ? pinned : clusterAt(event.target));
});

document.addEventListener("click", (event) => {
  const pieces = clusterAt(event.target);
  pin(pieces[0] === pinned[0] ? [] : pieces);
});

// Each cluster's first bracket takes the focus. Tab stops once in a text, and the arrows go on.
for (const text of document.querySelectorAll(".text")) {
  const seen = new Set();
  for (const bracket of text.querySelectorAll(".open")) {
    const number = bracket.dataset.clusters;
    if (seen.has(number)) continue;
    Object.assign(bracket, { tabIndex: seen.size ? -1 : 0, role: "button", ariaLabel: `Cluster ${number}` });
    seen.add(number);
  }
}

document.addEventListener("focusin", ({ target }) => {
  if (target.matches(":focus-visible")) pin(clusterAt(target));
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape") pin([]);
  if (!target.matches(".open") || event.altKey || event.ctrlKey || event.metaKey) return;
  const stops = [...target.closest(".text").querySelectorAll("[tabindex]")];
  const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (step) stops.at((stops.indexOf(target) + step) % stops.length).focus();
  else if (key === "Enter" || key === " ") pin(clusterAt(target));
  else return;
  event.preventDefault();
});
