// The questions that the views ask. They follow graph/query/, and tests compare the answers.
const MOST_NEIGHBOURS = 50;

const quality = (term) => term.score / term.papers.length ** data.rules.growth;
// A filter lowers a term's score as it lowers its papers.
const scoreAmong = (term, count) => term.score * (count / term.papers.length) ** data.rules.growth;

function withCounts(entries) {
  return entries.filter(hasType).map((entry) => ({ entry, count: kept(entry.papers).length }))
    .filter(({ count }) => count);
}

function ranking(kind) {
  const found = withCounts(kind === "term" ? terms : concepts.filter((each) => state.generic || !each.isGeneric));
  const worth = ({ entry, count }) => (kind === "term" ? scoreAmong(entry, count) : count);
  return found.sort((a, b) => worth(b) - worth(a) || a.entry.rank - b.entry.rank);
}

// Whatever the filters.
function papersWith(entries) {
  const [rarest, ...others] = entries.toSorted((a, b) => a.papers.length - b.papers.length);
  return rarest.papers.filter((paper) => others.every((entry) => paper[entry.kind].includes(entry)));
}

// Those that the filters keep, and if the reader asks, only those with the terms in one sentence.
function sharedPapers(entries) {
  const some = kept(papersWith(entries));
  return state.within && entries[0].kind === "term" ? some.filter((paper) => sentencesHolding(paper, entries).length) : some;
}

// Those with most uses first, then the newest. A paper whose text is not on the page has none.
function byEvidence(some, entries) {
  const uses = new Map(some.map((paper) => [paper, marksOf(paper).filter((mark) => entries.includes(mark.entry)).length]));
  return some.toSorted((a, b) => uses.get(b) - uses.get(a));
}

// Dunning's G squared, which grows with the association and with the evidence for it.
function logLikelihood(shared, first, second, total) {
  const cells = [
    [shared, first, second], [first - shared, first, total - second], [second - shared, total - first, second],
    [total - first - second + shared, total - first, total - second],
  ];
  const size = 2 * sum(cells, ([count, row, column]) => count && count * Math.log(count * total / (row * column)));
  return shared * total < first * second ? -size : size;
}

// Terms go by association. Concepts go by count, and a tie to what its papers dwell on.
function neighbours(chosen, some) {
  const { kind } = chosen[0];
  const found = [...tally(some.flatMap((paper) => paper[kind]))].map(([entry, count]) => ({ entry, count }))
    .filter(({ entry }) => !chosen.includes(entry) && hasType(entry) && !entry.isGeneric);
  const depth = ({ entry }) => entry.mentions / entry.papers.length;
  if (kind === "concept") return found.sort((a, b) => b.count - a.count || depth(b) - depth(a) || a.entry.rank - b.entry.rank);

  const total = kept(papers).length;
  const fewest = Math.min(total > data.rules.fewPapers ? 2 : 1, some.length);
  const isNested = nestedWith(chosen, some);
  const others = found.filter(({ entry, count }) => count >= fewest && !isNested(entry));
  const qualities = others.map(({ entry }) => quality(entry)).sort((a, b) => a - b);
  const usual = (qualities[(qualities.length - 1) >> 1] + qualities[qualities.length >> 1]) / 2;
  const related = others.map(({ entry, count }) => {
    const own = kept(entry.papers).length;
    const telling = quality(entry) < usual ? Math.sqrt(quality(entry) / usual) : 1;
    const score = Number((telling * logLikelihood(count, some.length, own, total)).toFixed(4));
    return { entry, count, strength: count * total / (some.length * own), score };
  });
  related.sort((a, b) => b.score - a.score || b.count - a.count || (a.entry.name < b.entry.name ? -1 : 1));
  return withoutFragments(related.slice(0, 3 * MOST_NEIGHBOURS), chosen, some).slice(0, MOST_NEIGHBOURS);
}

// The concepts in whose mentions a term stands, in the texts that the page holds.
function conceptsAround(term, some) {
  const around = (paper) => {
    const ends = marksOf(paper).filter((mark) => mark.entry === term && mark.field === "text").map((mark) => mark.end);
    const holds = ({ entry, start, end }) => entry.kind === "concept" && ends.some((own) => start < own && own <= end);
    return [...new Set(marksOf(paper).filter(holds).map((mark) => mark.entry))];
  };
  return withCounts([...new Set(some.flatMap(around))].filter((concept) => !concept.isGeneric))
    .sort((a, b) => b.count - a.count);
}
