// A cluster lights up under the pointer. A click keeps it lit until the next click.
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

document.addEventListener("mouseover", (event) => {
  light(pinned.length ? pinned : clusterAt(event.target));
});

document.addEventListener("click", (event) => {
  const pieces = clusterAt(event.target);
  pinned = pieces[0] === pinned[0] ? [] : pieces;
  light(pinned);
});
