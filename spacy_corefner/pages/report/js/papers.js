// A list of papers, each with the sentences that use the chosen terms.
const SENTENCES = 2;
const isPhone = () => matchMedia("(max-width: 52rem)").matches;

// A paper with no id of its own has its DOI for one, and the DOI is printed once.
const isNamedByDoi = ({ id, doi }) => Boolean(doi) && id.toLowerCase().includes(doi.toLowerCase());
const paperName = (paper) => paper.title || (isNamedByDoi(paper) ? "Untitled" : paper.id);

function paperFacts(paper, withId = false) {
  const doi = paper.doi && html("a", {
    class: "link", target: "_blank", rel: "noreferrer",
    href: `https://doi.org/${encodeURIComponent(paper.doi).replaceAll("%2F", "/")}`,
  }, `doi:${paper.doi}`);
  const domain = data.domains.length > 1 && paper.domain !== data.noDomain && paper.domain;
  const id = withId && paper.title && !isNamedByDoi(paper) && paper.id;
  return note(parted([paper.year, paper.source, domain, id, doi]));
}

// `others` are uses of other terms. If there are any, only their sentences are quoted.
function paperArticle(paper, chosen, others) {
  const all = sentencesOf(paper, chosen);
  const holds = ({ start, end }) => others.some((use) => use.field === "text" && start <= use.start && use.end <= end);
  const shown = others.length ? all.filter(holds) : bestSentences(all, chosen);
  const shaded = [...chosen, ...others.map((use) => use.entry)];
  const place = chosen.length ? { ...placeOf(...chosen), paper: paper.id } : { paper: paper.id };
  const title = paper.title ? marked(passage(paper, "title", "term"), shaded, false) : paperName(paper);
  const own = (entry) => marksOf(paper).filter((mark) => mark.entry === entry);
  const keywords = chosen.filter((entry) => hasText(paper) && own(entry).every((mark) => mark.field === "keywords"));
  return html(
    "article", {}, html("h4", {}, link(place, title)), paperFacts(paper),
    shown.map((sentence) => quotation(sentence, shaded)),
    all.length > shown.length && note(link(place, counted(all.length - shown.length, "more sentence"))),
    keywords.length && note(`Only as a keyword: ${keywords.map(entryName).join(", ")}`),
  );
}

// Those that hold most of the entries together, and enough of the others to show each entry once.
function bestSentences(all, chosen) {
  const best = all.toSorted((a, b) => b.entries.size - a.entries.size);
  const shown = new Set(chosen.flatMap((entry) => best.find(({ entries }) => entries.has(entry)) ?? []));
  for (const sentence of best) {
    if (shown.size < SENTENCES && sentence.entries.size === best[0].entries.size) shown.add(sentence);
  }
  return all.filter((sentence) => shown.has(sentence));
}

function paperCells(paper, chosen) {
  const { id, title, doi, year, source, domain, authors, keywords, text } = paper;
  const together = sentencesOf(paper, chosen).filter(({ entries }) => entries.size === chosen.length);
  return {
    doc: id, title, doi, year, source, domain: domain === data.noDomain ? null : domain,
    ...chosen.length && { sentences: together.map(wording).join(" | ") },
    authors: authors?.join(" | "), keywords: keywords?.join(" | "), abstract: text,
  };
}

function papersCard(id, title, some, chosen = [], hint = null, beside = () => []) {
  const quoted = some.filter(hasText).length;
  const sampled = chosen.length && quoted < some.length && note(
    `This page holds the texts of ${digits(quoted)} of them${quoted ? ", which come first" : ""}. For all, run `,
    html("code", {}, chosen[0].kind === "term"
      ? `corefner papers GRAPH ${chosen.map((term) => term.id).join(" ")}`
      : `corefner search GRAPH ${chosen[0].id} --top ${chosen[0].papers.length}`),
  );
  const tools = [
    saveTable("papers", () => some.map((paper) => paperCells(paper, chosen))),
    saveButton("papers", "ris", () => ris(some)),
  ];
  return some.length && card(
    id, title, tools, hint && note(hint), sampled,
    list(id, some, (paper) => paperArticle(paper, chosen, beside(paper)), isPhone() ? 5 : 20),
  );
}
