// Finding terms, concepts and papers by what a person types.
const RESPELT = data.spellings.map(([british, american]) => [new RegExp(british, "g"), american]);

function remembered(compute) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

const stem = remembered((word) => {
  const singular = word.replace(/(?<=..)ies$/, "y").replace(/(?<=ss|x|[cs]h)es$|(?<=..[^s])s$/, "");
  return RESPELT.reduce((spelt, [british, american]) => spelt.replace(british, american), singular);
});

// Case, accents, punctuation, articles, plurals, British endings and Greek letters make no difference.
function fold(text) {
  const words = text.normalize("NFKD").toLowerCase()
    .replace(/\p{M}|['’]s\b/gu, "")
    .replace(/[α-ω]/g, (letter) => ` ${data.greek[letter]} `)
    .match(/[\p{L}\p{N}]+[+#]*/gu) ?? [];
  if (words.length > 1 && /^(the|an?)$/.test(words[0])) words.shift();
  const stems = words.map(stem);
  return { words: stems, joined: stems.join("") };
}

// Whether few enough letters are missing, added, wrong or swapped.
function isNear(typed, word) {
  const slips = typed.length < 4 ? 0 : Math.min(3, Math.floor((typed.length + 2) / 5));
  if (Math.abs(typed.length - word.length) > slips) return false;
  let [older, above] = [[], [...Array(word.length + 1).keys()]];
  for (let i = 1; i <= typed.length; i++) {
    const row = [i];
    for (let j = 1; j <= word.length; j++) {
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (typed[i - 1] !== word[j - 1]));
      if (typed[i - 1] === word[j - 2] && typed[i - 2] === word[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1);
    }
    if (Math.min(...row) > slips) return false;
    [older, above] = [above, row];
  }
  return above[word.length] <= slips;
}

// A whole name fits best, then one whose words begin with the query's, then one that holds it.
function plainFit(query) {
  return ({ words, joined }) => {
    if (joined === query.joined) return 3;
    if (query.words.every((typed) => words.some((word) => word.startsWith(typed)))) return 2;
    return +(query.joined.length > 3 && joined.includes(query.joined));
  };
}

function nearFit(query) {
  const tests = query.words.map((typed) => remembered((word) => word.startsWith(typed) || isNear(typed, word)));
  return ({ words, joined }) => (isNear(query.joined, joined) ? 2 : +tests.every((test) => words.some(test)));
}

function findEntries(entries, typed, fitOf) {
  return entries.flatMap((entry) => {
    const names = [entry.name, ...entry.aliases];
    const fits = (entry.folded ??= names.map(fold)).map(fitOf);
    const exact = entry.id === typed ? 0 : names.indexOf(typed);
    const best = exact < 0 ? fits.indexOf(Math.max(...fits)) : exact;
    // Of two that fit alike, the one whose own name it is comes first.
    const fit = exact < 0 ? fits[best] : 4;
    return fit ? { entry, fit: fit + (fit > 2 && !best) / 2, alias: entry.aliases[best - 1] } : [];
  });
}

function findPapers(typed, fitOf) {
  // A DOI comes bare, after "doi:", or as a link, in which it may be escaped.
  const written = typed.toLowerCase().match(/10\.\d{3,}\S*/)?.[0].replace(/["”’'.,;]+$/, "");
  const dois = written ? [written, new URLSearchParams(`=${written.replace(/[+&]/g, encodeURIComponent)}`).get("")] : [];
  return papers.flatMap((paper) => {
    const own = paper.doi?.toLowerCase() ?? "";
    let fit = paper.id === typed || dois.includes(own) ? 5 : 4 * dois.some((doi) => own.startsWith(doi));
    fit ||= fitOf(paper.folded ??= fold(paper.title ?? paper.id));
    return fit ? { paper, fit } : [];
  }).sort((a, b) => b.fit - a.fit).map(({ paper }) => paper);
}

// What fits, whatever the filters. Failing that, the near misses.
function search(text) {
  const typed = text.trim();
  const query = fold(typed);
  const by = (fitOf) => ({
    terms: findEntries(terms, typed, fitOf),
    concepts: findEntries(concepts, typed, fitOf),
    papers: findPapers(typed, fitOf),
  });
  const found = by(query.joined ? plainFit(query) : () => 0);
  if (!query.joined || Object.values(found).some((each) => each.length)) return found;
  return { ...by(nearFit(query)), isNear: true };
}
