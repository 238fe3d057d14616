// The graph as the page holds it. content.py writes the lists. An entry is a term or a concept.
const data = JSON.parse(document.getElementById("data").textContent);
const FIELDS = ["text", "title", "keywords"];

// The newest come first.
const papers = data.papers.map(([domain, year, id, title, doi, source], number) => (
  { number, domain: data.domains[domain], year, id, title, doi, source, term: [], concept: [] }
));
for (const [number, text, edges, packed, authors, keywords] of data.texts) {
  Object.assign(papers[number], { text, edges, packed, authors, keywords });
}

function unpackEntry(kind, [id, name, label, aliases, steps], rank) {
  let number = 0;
  const entry = { kind, id, name, label, aliases, rank, papers: steps.map((step) => papers[number += step]) };
  for (const paper of entry.papers) paper[kind].push(entry);
  return entry;
}

const terms = data.terms.map((row, rank) => (
  Object.assign(unpackEntry("term", row, rank), { score: row[5], narrower: [] })
));
const concepts = data.concepts.map((row, rank) => (
  Object.assign(unpackEntry("concept", row, rank), { mentions: row[5], isGeneric: Boolean(row[6]) })
));
data.terms.forEach((row, rank) => (terms[rank].broader = terms[row[6]])?.narrower.push(terms[rank]));

const topics = data.topics.map(([name, own, typical], i) => {
  const topic = { id: `${i + 1}`, name, terms: own.map((n) => terms[n]), papers: typical.map((n) => papers[n]) };
  for (const member of [...topic.terms, ...topic.papers]) member.topic = topic;
  return topic;
});

const indexed = (items) => new Map(items.map((item) => [item.id, item]));
const byKind = { term: indexed(terms), concept: indexed(concepts), topic: indexed(topics), paper: indexed(papers) };
const hues = new Map(data.hues);
const years = [...new Set(papers.map((paper) => paper.year))].filter((year) => year !== null).reverse();
const namesakes = tally(concepts.map((concept) => concept.name));

function tally(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

// Each use of a term and mention of a concept, in the order of their starts. A paper with no text has none.
function marksOf(paper) {
  return paper.marks ??= Array.from({ length: (paper.packed?.length ?? 0) / 4 }, (_, i) => {
    const [start, length, number, field] = paper.packed.slice(4 * i, 4 * i + 4);
    return { start, end: start + length, field: FIELDS[field], entry: terms[number] ?? concepts[number - terms.length] };
  });
}
