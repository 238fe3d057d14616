// The views that list everything: terms, concepts, trends and papers.
function rankingView(kind) {
  const title = kind === "term" ? "Terms" : "Concepts";
  const found = ranking(kind);
  const generic = kind === "concept" && switchFor("generic", "Show generic words, such as “method”");
  const meaning = kind === "term"
    ? "The phrases that say most about these papers come first. A term also counts inside a longer phrase."
    : "A concept has only the mentions that are it and no more, pronouns too. To count papers, use terms.";
  return {
    title,
    parts: [
      about(title, note(meaning), generic),
      columns(
        entryCard(`${kind}s`, counted(found.length, kind), found, 50) || nothing(kind, byKind[kind].size),
        typeChart(`${title} by type`, kind, found),
      ),
    ],
  };
}

const nothing = (noun, unfiltered) => (
  unfiltered && isFiltered() ? hiddenNote(`every ${noun}`) : note(`There is no ${noun} to show.`)
);

function whyNoTrends() {
  if (years.length > 1) return "Trends need two years or more, and the filters keep fewer.";
  return `There are no trends, as the papers ${years.length ? "are all of one year" : "have no years"}.`;
}

function trendCards(line, size, inFull) {
  const row = (found) => html(
    "div", { class: "row" },
    html("span", { class: "name" }, entryLink(found.entry), inFull && html(
      "small", {}, `${counted(found.documents, "paper")}; ${points(found.change)} a year (${points(found.low)}\u00a0to\u00a0${points(found.high)})`,
    )),
    inFull && sparkline(kept(found.entry.papers), line),
    fill(figure(`${percent(found.earlier)} → ${percent(found.later)}`, slopeWords(found)), { class: "count shares" }),
  );
  const cells = ({ entry: { id, name, label }, ...figures }) => ({ id, name, label, ...figures });
  return Object.entries(termTrends(line)).map(([trend, found]) => card(
    trend, html("span", { class: trend }, trend === "rising" ? "↑ Rising" : "↓ Falling"),
    found.length && [html("small", {}, line.halves.join(" → ")), saveTable(trend, () => found.map(cells))],
    found.length ? list(trend, found, row, size) : note(`No term is clearly ${trend}.`),
  ));
}

function trendsView() {
  const line = timeline();
  const meaning = `A term rises or falls if it is in ${data.rules.fewest} papers or more, and the line through its share of each `
    + "year’s papers has a slope whose 95% interval leaves out zero. The slope is in percentage points. "
    + "The clearest come first. Among many terms, some near the ends of these lists are there by chance.";
  return {
    title: "Trends",
    parts: [
      about("Trends", note(line ? meaning : whyNoTrends())),
      line && html("div", { class: "halves" }, trendCards(line, isPhone() ? 10 : 20, true)),
    ],
  };
}

function papersView() {
  const some = kept(papers);
  return {
    title: "Papers",
    parts: [
      about("Papers", years.length > 1 && note("The newest come first.")),
      columns(
        papersCard("papers", counted(some.length, "paper"), some) || nothing("paper", papers.length),
        [yearChart(some, timeline(), false), domainChart(some)],
      ),
    ],
  };
}
