// How terms meet in the words: in one sentence, or in one phrase. Only the texts on the page can tell.
const usesIn = (paper) => paper.uses ??= marksOf(paper).filter((mark) => mark.entry.kind === "term" && mark.field !== "keywords");
const overlap = (a, b) => a.field === b.field && a.start < b.end && b.start < a.end;
const hasText = (paper) => Boolean(paper.edges);

// The uses in each sentence that holds all the chosen terms. A title is a sentence.
function sentencesHolding(paper, chosen) {
  const sentences = new Map();
  for (const use of usesIn(paper)) {
    const start = use.field === "title" ? -1 : paper.edges.findLast((edge) => edge <= use.start);
    (sentences.get(start) ?? sentences.set(start, []).get(start)).push(use);
  }
  return [...sentences.values()].filter((uses) => chosen.every((term) => uses.some((use) => use.entry === term)));
}

// The uses of other terms, of the filter's type, that stand in those sentences.
function usesBeside(paper, chosen) {
  return sentencesHolding(paper, chosen).flatMap((uses) => {
    const own = uses.filter((use) => chosen.includes(use.entry));
    return uses.filter((use) => hasType(use.entry) && !own.some((each) => overlap(use, each)));
  });
}

// The terms that mostly share a word with the chosen ones, as "lithography" does with "nanoimprint lithography".
function nestedWith(chosen, some) {
  const read = some.filter(hasText);
  const shared = tally(read.flatMap((paper) => paper.term));
  const nested = tally(read.flatMap((paper) => {
    const own = usesIn(paper).filter((use) => chosen.includes(use.entry));
    return [...new Set(usesIn(paper).filter((use) => own.some((each) => overlap(use, each))).map((use) => use.entry))];
  }));
  const areKin = (term) => chosen.some((own) => own.broader === term || term.broader === own);
  return (term) => (shared.has(term) ? 2 * nested.get(term) > shared.get(term) : areKin(term));
}

// Whether a term is mostly a piece of one of the others, or seldom stands alone. Beside "bit-patterned media",
// "patterned media" says nothing more.
function isFragment(term, others, some) {
  const longer = some.flatMap((paper) => usesIn(paper).filter((own) => own.entry === term).map((own) => new Set(
    usesIn(paper).filter((use) => overlap(use, own) && use.end - use.start > own.end - own.start)
      .map((use) => use.entry).filter((entry) => entry !== term && others.has(entry)),
  )));
  const inOne = [...tally(longer.flatMap((each) => [...each])).values()];
  const inAny = longer.filter((each) => each.size).length;
  return inAny > 0 && (inAny >= 0.9 * longer.length || inOne.some((times) => times >= data.rules.bound * longer.length));
}

// In the papers of the chosen terms, or else in all that the filters keep.
function withoutFragments(found, chosen = [], some = null) {
  const all = new Set([...chosen, ...found.map(({ entry }) => entry)]);
  const within = some && new Set(some);
  return found.filter(({ entry }) => !isFragment(entry, all, kept(entry.papers).filter((paper) => within?.has(paper) ?? true)));
}
