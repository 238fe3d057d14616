// Years and a domain choose papers, and a type chooses terms and concepts.
const choosesPapers = () => Boolean(state.from || state.to || state.domain);
const isFiltered = () => choosesPapers() || Boolean(state.type);
const hasType = (entry) => !state.type || entry.label === state.type;

// Whether each paper passes, by its number.
let passing = [];
const kept = (some) => (choosesPapers() ? some.filter((paper) => passing[paper.number]) : some);

function applyFilters() {
  const [from, to] = [Number(state.from ?? -Infinity), Number(state.to ?? Infinity)];
  passing = papers.map(({ year, domain }) => (
    (!state.domain || domain === state.domain) && (year === null ? !state.from && !state.to : from <= year && year <= to)
  ));
}

function areFiltersKnown() {
  return [state.from, state.to].every((year) => !year || /^-?\d{1,9}$/.test(year))
    && (!state.domain || data.domains.includes(state.domain)) && (!state.type || hues.has(state.type));
}

function filterWords() {
  const { from, to, domain, type } = state;
  const span = from && to ? period(from, to) : (from && `from ${from}`) || (to && `to ${to}`);
  return [span, domain, type].filter(Boolean).join(", ");
}

// A range that would be empty takes its other end along.
function setFilter(key, value) {
  const changes = { [key]: value || null };
  const { from, to } = here(changes);
  adjust(from && to && Number(from) > Number(to) ? { from: value, to: value } : changes);
}

function filterControls() {
  const control = (key, label, all, values, prefix = "") => {
    const options = [...new Set([...values.map(String), state[key]])].filter(Boolean).map((each) => [each, prefix + each]);
    return (values.length > 1 || state[key])
      && choice(`filter-${key}`, label, [["", all], ...options], state[key], (value) => setFilter(key, value));
  };
  return [
    control("from", "First year", "From", years, "From "),
    control("to", "Last year", "To", years, "To "),
    control("domain", "Domain", "All domains", data.domains.toSorted()),
    control("type", "Type", "All types", [...hues.keys()]),
    choosesPapers() && html("span", { class: "note", role: "status" }, counted(kept(papers).length, "paper")),
    isFiltered() && html("button", { id: "clear", class: "link", click: () => adjust(NO_FILTERS) }, "Clear filters"),
  ];
}

function switchFor(key, words) {
  const change = () => adjust({ [key]: state[key] ? null : 1 });
  return html("label", { class: "note" }, html("input", { id: key, type: "checkbox", checked: state[key] && "", change }), " ", words);
}

// A page without every text could not count these.
const sentenceSwitch = () => papers.every(hasText) && switchFor("within", "Only in one sentence");

function hiddenNote(what) {
  return html("p", { class: "note hidden-by" }, `The filters hide ${what}. `, link(here(NO_FILTERS), "Clear them"));
}
