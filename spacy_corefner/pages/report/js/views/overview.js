// The first view: the map, its topics, and what is rising and falling.
const ARROW_OF = { rising: "↑", falling: "↓" };

function topicsCard(line) {
  const found = topics.map((topic) => {
    const own = kept(topic.papers);
    return { topic, own, trend: line && changeOf(own, line).trend };
  }).filter(({ own }) => own.length).sort((a, b) => b.own.length - a.own.length);
  const row = ({ topic, own, trend }) => html(
    "div", { class: "row" }, state.colour !== "year" && swatch(topicColour(topic)),
    html("span", { class: "name" }, link({ topic: topic.id }, topic.name)),
    ARROW_OF[trend] && html("span", { class: trend, title: `Its share of the papers is ${trend}` }, ARROW_OF[trend]),
    figure(digits(own.length), counted(own.length, "paper")),
  );
  const cells = ({ topic, own, trend }) => ({ topic: Number(topic.id), name: topic.name, documents: own.length, trend });
  const loose = kept(papers).filter((paper) => !paper.topic).length;
  return found.length && card(
    "topics", "Topics", [html("small", {}, "papers"), saveTable("topics", () => found.map(cells))],
    list("topics", found, row, 14), loose && note(`${counted(loose, "paper")} in no topic.`),
  );
}

function overview() {
  const line = timeline();
  const map = mapCard();
  const why = data.nodes.length ? hiddenNote("every term of the map") : note("There is no map, as no two terms share enough papers.");
  // What is left of the whole graph's map says little about a small domain, so its own terms lead.
  const left = mapNodes(null).length;
  const isThin = map && choosesPapers() && left < data.nodes.length / 3;
  const hint = `The map and its topics are those of all papers, and the filters leave ${digits(left)} of its `
    + `${counted(data.nodes.length, "term")}. These are the top terms of the papers that they keep.`;
  return {
    title: "Map",
    parts: html(
      "div", { id: "overview", class: "columns" },
      html("h2", { class: "unseen", tabindex: -1 }, "Map"),
      html("div", {}, map ?? [why, entryCard("terms", "Terms", ranking("term"), 20)]),
      html(
        "div", {}, isThin && entryCard("terms", "Top terms", ranking("term"), 10, hint),
        topicsCard(line), line ? trendCards(line, 5, false) : note(whyNoTrends()),
      ),
    ),
  };
}
