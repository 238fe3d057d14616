// The address holds the view, the filters and the search. The history entry holds the reading position.
const FILTERS = ["from", "to", "domain", "type"];
const SINGLE = ["view", "topic", "paper", "rows", "columns", "colour", "generic", "within", ...FILTERS, "q"];
const SEVERAL = ["term", "concept", "row", "column"];

let state = {};
let position = {};

function readAddress(hash = location.hash.slice(1)) {
  // A concept's bare id is an address too, and some are bookmarked.
  const fields = new URLSearchParams(byKind.concept.has(hash) ? { concept: hash } : hash);
  state = { isKnown: [...fields.keys()].every((key) => [...SINGLE, ...SEVERAL].includes(key)) };
  for (const key of SINGLE) state[key] = fields.get(key) || null;
  for (const key of SEVERAL) state[key] = [...new Set(fields.getAll(key))];
  position = { top: 0, shown: {}, ...history.state };
}

// The filters go along to every place that does not set its own.
function addressOf(place) {
  const whole = { ...Object.fromEntries(FILTERS.map((key) => [key, state[key]])), ...place };
  const fields = [...SEVERAL, ...SINGLE].flatMap(
    (key) => [whole[key] ?? []].flat().filter((value) => value !== "").map((value) => [key, value]),
  );
  return `#${new URLSearchParams(fields)}`;
}

const here = (changes) => ({ ...state, ...changes });
const NO_FILTERS = Object.fromEntries(FILTERS.map((key) => [key, null]));

function savePosition() {
  const focus = stopsIn(byId("view")).indexOf(document.activeElement);
  history.replaceState({ ...position, top: scrollY, focus }, "");
}

function go(address, takesFocus = true) {
  savePosition();
  if (address !== (location.hash || "#")) history.pushState(null, "", address);
  else history.replaceState(null, "");
  draw(takesFocus);
}

// The same view with another setting, so the reader stays at the same spot.
function adjust(changes) {
  const control = document.activeElement.id;
  savePosition();
  history.pushState({ ...position, top: scrollY, focus: -1 }, "", addressOf(here(changes)));
  draw();
  byId(control)?.focus({ preventScroll: true });
}

// A whole search is one step in the history, however many keys it took.
function setSearch(q) {
  if (!state.q) return go(addressOf(here({ q })), false);
  history.replaceState(null, "", addressOf(here({ q })));
  return draw(false);
}

function followAddress() {
  let waiting;
  history.scrollRestoration = "manual";
  // Browsers limit how often the history may be written.
  for (const event of ["scroll", "pointerup", "keyup", "wheel"]) {
    addEventListener(event, () => {
      clearTimeout(waiting);
      waiting = setTimeout(savePosition, 150);
    }, { passive: true });
  }
  addEventListener("beforeunload", savePosition);
  addEventListener("popstate", () => draw());
  addEventListener("click", (event) => {
    const address = event.target.closest("a[href^='#']")?.getAttribute("href");
    if (!address || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(address);
  });
}
