// A paper's words, with the terms or the concepts in them marked. Offsets count characters, not UTF-16 units.
const REACH = 400; // characters on either side of a mark, in a text that has no full stops

// Where marks overlap, the chosen entries win, and then the longer.
function visibleMarks(marks, chosen) {
  const isOwn = (mark) => chosen.includes(mark.entry);
  const taken = new Set();
  const kept = [];
  for (const mark of marks.toSorted((a, b) => isOwn(b) - isOwn(a) || (b.end - b.start) - (a.end - a.start))) {
    const places = Array.from({ length: mark.end - mark.start }, (_, i) => mark.start + i);
    if (places.some((place) => taken.has(place))) continue;
    for (const place of places) taken.add(place);
    kept.push(mark);
  }
  return kept.sort((a, b) => a.start - b.start);
}

// The chosen entries are shaded, and the others are links.
function marked({ letters, marks, start = 0, end = letters.length }, chosen, linked = true) {
  let place = start;
  const upTo = (stop) => letters.slice(place, place = stop).join("");
  const shown = marks.filter((mark) => mark.start >= start && mark.end <= end && (linked || chosen.includes(mark.entry)));
  const parts = visibleMarks(shown, chosen).map(({ entry, ...mark }) => {
    const style = typeColour(entry.label);
    const before = upTo(mark.start);
    if (chosen.includes(entry)) return [before, html("mark", { style }, upTo(mark.end))];
    const title = `${entryName(entry)} (${entry.label})`;
    return [before, html("a", { href: addressOf(placeOf(entry)), style, title }, upTo(mark.end))];
  });
  return [parts, upTo(end)];
}

function passage(paper, field, kind) {
  const marks = marksOf(paper).filter((mark) => mark.field === field && mark.entry.kind === kind);
  return { letters: [...paper[field] ?? ""], marks };
}

// The sentences that use any of the entries, each with how many of them it holds.
function sentencesOf(paper, chosen) {
  if (!hasText(paper) || !chosen.length) return [];
  const text = passage(paper, "text", chosen[0].kind);
  const found = [];
  for (const mark of text.marks.filter(({ entry }) => chosen.includes(entry))) {
    const [first, last] = [paper.edges.findLast((edge) => edge <= mark.start), paper.edges.find((edge) => edge >= mark.end)];
    const [start, end] = [Math.max(first, mark.start - REACH), Math.min(last, mark.end + REACH)];
    if (!(start < found.at(-1)?.end)) found.push({ ...text, start, end, opens: start === first, entries: new Set() });
    const sentence = found.at(-1);
    sentence.end = Math.max(sentence.end, end);
    sentence.closes = sentence.end >= last;
    sentence.entries.add(mark.entry);
  }
  return found;
}

const quotation = (sentence, chosen) => (
  html("blockquote", {}, !sentence.opens && "…", marked(sentence, chosen), !sentence.closes && "…")
);
const wording = ({ letters, start, end }) => letters.slice(start, end).join("").replace(/\s+/g, " ").trim();
