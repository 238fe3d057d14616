// The graph as the page holds it, and the questions that the views ask of it.
const data = JSON.parse(document.getElementById("data").textContent);
const state = { concept: null, label: null, domain: null, year: null, generic: false };

const papers = data.papers.map(([domain, year, id, title, doi, source]) => (
  { domain: data.domains[domain], year, id, title, doi, source, concepts: [] }
));
const sentences = data.sentences.map(([paper, text]) => (
  { paper: papers[paper], text, mentions: [] }
));
const concepts = data.concepts.map(([id, name, label, generic, total, aliases, steps, shown], rank) => {
  const concept = { id, name, label, generic, total, aliases, rank };
  let place = 0;
  concept.papers = steps.map((step) => papers[place += step]);
  for (const paper of concept.papers) paper.concepts.push(concept);
  concept.mentions = shown.map(([number, start, end]) => {
    const mention = { concept, sentence: sentences[number], start, end };
    mention.sentence.mentions.push(mention);
    return mention;
  });
  return concept;
});
const namesakes = tally(concepts.map((concept) => concept.name));
const conceptsById = new Map(concepts.map((concept) => [concept.id, concept]));

const hues = new Map(data.hues);

// A chart ignores its own filter, so that it goes on showing the other choices.
function passes(paper, ignored) {
  return ["domain", "year"].every(
    (field) => field === ignored || state[field] === null || paper[field] === state[field],
  );
}

function papersOf(concept) {
  if (state.domain === null && state.year === null) return concept.papers;
  return concept.papers.filter((paper) => passes(paper));
}

function hasLabel(concept) {
  return state.label === null || concept.label === state.label;
}

function isRanked(concept) {
  return hasLabel(concept) && (state.generic || !concept.generic);
}

function tally(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

function byCount(a, b) {
  return b.count - a.count || a.concept.rank - b.concept.rank;
}

function withCounts(found) {
  for (const each of found) each.count = papersOf(each.concept).length;
  return found.filter((each) => each.count);
}

function ranking() {
  return withCounts(concepts.filter(isRanked).map((concept) => ({ concept }))).sort(byCount);
}

function sharedPapers(concept) {
  const counts = tally(papersOf(concept).flatMap((paper) => paper.concepts));
  counts.delete(concept);
  return counts;
}

// A tie goes to what its papers dwell on, not to a word that is common everywhere.
function neighbours(concept) {
  const depth = (each) => each.concept.total / each.concept.papers.length;
  return [...sharedPapers(concept)]
    .map(([other, count]) => ({ concept: other, count }))
    .filter((each) => isRanked(each.concept))
    .sort((a, b) => b.count - a.count || depth(b) - depth(a) || byCount(a, b));
}

// Case, accents, hyphens, articles, plurals and the spelling of Greek letters make no difference.
function fold(text) {
  return text.normalize("NFKD").toLowerCase()
    .replace(/\p{M}|['’]s\b/gu, "")
    .replace(/[α-ω]/g, (letter) => ` ${data.greek[letter]} `)
    .replace(/[\s\p{Pd}]+/gu, " ").trim()
    .replace(/^(the|an?) /, "")
    .replace(/(?<=\w\w)(ies|y)\b/g, "i")
    .replace(/(?<=\w\w[^s ])s\b/g, "");
}

// Whole names come first, then names whose words begin with the query's, then the rest.
function search(query) {
  const whole = fold(query);
  const words = whole.split(" ");
  const found = [];
  for (const concept of concepts.filter(hasLabel)) {
    const names = [concept.name, ...concept.aliases];
    concept.folded ??= names.map((name) => ` ${fold(name)}`);
    const fits = concept.folded.map((folded, i) => {
      if (!words.every((word) => folded.includes(word))) return 0;
      if (folded.slice(1) === whole) return names[i] === query ? 4 : 3;
      return words.every((word) => folded.includes(` ${word}`)) ? 2 : 1;
    });
    const fit = Math.max(...fits);
    if (fit) found.push({ concept, fit, alias: concept.aliases[fits.indexOf(fit) - 1] });
  }
  return withCounts(found).sort((a, b) => b.fit - a.fit || byCount(a, b));
}
