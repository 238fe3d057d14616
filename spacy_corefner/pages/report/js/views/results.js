// What a search finds. It lies over another view, to which a found term can be added.
function addLinks(term) {
  const add = (key, text, label) => !state[key].includes(term.id) && fill(
    link(here({ [key]: [...state[key], term.id], q: null, paper: null }), text), { class: "add", "aria-label": label },
  );
  if (state.view === "table") return ["row", "column"].map((side) => add(side, `+ ${side}`, `Add ${term.name} as a ${side}`));
  if (!state.term.length || state.term.includes(term.id)) return null;
  const together = kept(papersWith([...state.term.map((id) => byKind.term.get(id)), term])).length;
  return add("term", `+ add (${digits(together)})`, `Add ${term.name}: ${counted(together, "paper")} together`);
}

function resultsView() {
  const found = search(state.q);
  const shown = (matches) => matches
    .map((match) => ({ ...match, count: kept(match.entry.papers).length }))
    .filter(({ entry, count }) => count && hasType(entry))
    .sort((a, b) => b.fit - a.fit || b.count - a.count || a.entry.rank - b.entry.rank);
  const [ownTerms, ownConcepts, ownPapers] = [shown(found.terms), shown(found.concepts), kept(found.papers)];
  const lost = [[found.terms, ownTerms, "term"], [found.concepts, ownConcepts, "concept"], [found.papers, ownPapers, "paper"]]
    .filter(([all, own]) => all.length > own.length).map(([all, own, noun]) => counted(all.length - own.length, `matching ${noun}`));
  const isEmpty = !found.terms.length && !found.concepts.length && !found.papers.length;
  const elsewhere = !data.isWhole && [" Rarer ones are not on this page: ", html("code", {}, "corefner search"), " looks through the whole graph."];
  const status = isEmpty ? "No term, concept, title or DOI matches." : found.isNear && "Nothing is spelt so. These are the closest.";
  const termsCard = entryCard("terms", counted(ownTerms.length, "term"), ownTerms, 12, null, addLinks);
  const papersFound = papersCard("papers", `${counted(ownPapers.length, "paper")} by title or DOI`, ownPapers);
  // Enter opens the first row, and for a DOI or a whole title that is the paper.
  const isPaper = /10\.\d{3}/.test(state.q) || !ownTerms.length;
  const conceptsCard = entryCard("concepts", counted(ownConcepts.length, "concept"), ownConcepts, 8, "A concept counts only where it is the whole phrase.");
  const isConcept = !ownTerms.length && ownConcepts[0]?.fit >= 3;
  return {
    title: `Search: ${state.q}`,
    parts: [
      about(
        `Search: ${state.q}`, status && fill(note(status, elsewhere), { role: "status" }),
        lost.length && hiddenNote(lost.join(", ")),
        state.term.length && note(`“Add” keeps the papers that also use ${state.term.map((id) => byKind.term.get(id).name).join(" + ")}.`),
      ),
      isConcept ? columns(conceptsCard, papersFound) : columns(isPaper ? [papersFound, termsCard] : [termsCard, papersFound], conceptsCard),
    ],
  };
}
