// A paper's view: its text with the terms marked, or the concepts if the reader came from one.
const authorWords = (authors) => authors.slice(0, 10).join("; ") + (authors.length > 10 ? " and others" : "");

function paperView(paper, chosen) {
  const kind = chosen[0]?.kind ?? "term";
  const text = hasText(paper)
    ? html("p", { class: "abstract", "data-group": "" }, marked(passage(paper, "text", kind), chosen))
    : note("This page does not hold its text. A report with a higher --max-mentions holds more of them.");
  const types = new Set(passage(paper, "text", kind).marks.map((mark) => mark.entry.label));
  const own = (entries) => withCounts(entries.filter((entry) => !entry.isGeneric));
  return {
    title: paper.title || paper.id,
    parts: [
      about(
        paperName(paper), paper.authors?.length && note(authorWords(paper.authors)), paperFacts(paper, true),
        !passing[paper.number] && hiddenNote("this paper elsewhere"),
      ),
      columns(
        card(
          "text", "Text", [[...types].sort().map(chip), saveButton("paper", "ris", () => ris([paper]))], text,
          paper.keywords?.length && note(`Keywords: ${paper.keywords.join(" · ")}`),
        ),
        [
          paper.topic && topicCard(paper.topic),
          entryCard("terms", "Its terms", own(paper.term), 12, "Each with all the papers that use it."),
          entryCard("concepts", "Its concepts", own(paper.concept), 6),
        ],
      ),
    ],
  };
}
