// From the address to a view, which is a title and some parts.
const NAME = document.title;
const TABS = new Map([
  [null, ["Map", overview]],
  ["terms", ["Terms", () => rankingView("term")]],
  ["trends", ["Trends", trendsView]],
  ["table", ["Cross-table", tableView]],
  ["papers", ["Papers", papersView]],
  ["concepts", ["Concepts", () => rankingView("concept")]],
]);

function isAddressKnown() {
  const has = (kind, ids) => [ids ?? []].flat().every((id) => byKind[kind].has(id));
  return state.isKnown && TABS.has(state.view) && areFiltersKnown() && [null, "year"].includes(state.colour)
    && Object.keys(byKind).every((kind) => has(kind, state[kind])) && has("term", [...state.row, ...state.column])
    && [state.rows, state.columns].every((set) => !set || termSets.has(set));
}

function unknownView() {
  const cause = data.isWhole ? "It may be from another report." : "It may be from another report, or name a rare term that is left out.";
  return {
    title: "Unknown address",
    parts: about("Unknown address", note(`Nothing on this page has this address. ${cause} `, link({}, "Go to the map"))),
  };
}

function currentView() {
  const kind = state.term.length ? "term" : "concept";
  const chosen = state[kind].map((id) => byKind[kind].get(id));
  if (state.q?.trim()) return resultsView();
  if (state.paper) return paperView(byKind.paper.get(state.paper), chosen);
  if (chosen.length) return selectionView(chosen);
  if (state.topic) return topicView(byKind.topic.get(state.topic));
  return { ...TABS.get(state.view)[1](), tab: state.view };
}

function refill(id, parts) {
  byId(id).replaceChildren();
  return fill(byId(id), {}, [parts]);
}

function draw(takesFocus = true) {
  readAddress();
  const isKnown = isAddressKnown();
  // Links from an unknown address start afresh.
  if (!isKnown) readAddress("");
  applyFilters();
  const { title, parts, tab } = isKnown ? currentView() : unknownView();
  document.title = [title, filterWords(), NAME].filter(Boolean).join(" · ");
  refill("tabs", [...TABS].map(([view, [name]]) => fill(link({ view }, name), { "aria-current": view === tab ? "page" : null })));
  refill("filters", filterControls());
  const view = refill("view", parts);
  for (const group of document.querySelectorAll("[data-group]")) joinGroup(group);
  const box = byId("search");
  if (box.value !== (state.q ?? "")) box.value = state.q ?? "";
  if (takesFocus) (stopsIn(view)[position.focus] ?? view.querySelector("h2")).focus({ preventScroll: true });
  scrollTo(0, position.top);
}

byId("search").addEventListener("input", ({ target }) => setSearch(target.value));
followAddress();
listenToKeys();
draw(false);
