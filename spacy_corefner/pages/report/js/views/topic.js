// A topic's view: its part of the map, its share over time, its terms and its papers.
function topicCard(topic) {
  const name = html("span", { class: "name" }, link({ topic: topic.id }, topic.name));
  return card("topic", "Topic", null, html("div", { class: "row" }, swatch(topicColour(topic)), name));
}

function topicView(topic) {
  const some = kept(topic.papers);
  const line = timeline();
  const hidden = topic.papers.length - some.length;
  return {
    title: `Topic ${topic.id}: ${topic.name}`,
    parts: [
      about(
        [swatch(topicColour(topic)), " ", topic.name],
        note(`Topic ${topic.id} · ${counted(some.length, "paper")}, which dwell on its terms more than on another topic’s`),
        trendNote(some, line), hidden && hiddenNote(`${digits(hidden)} of the ${counted(topic.papers.length, "paper")}`),
      ),
      columns(
        [mapCard(topic), papersCard("papers", "Papers", some, [], "The most typical come first.")],
        [
          yearChart(some, line, true),
          entryCard("terms", "Terms", withCounts(topic.terms), 15, "The most telling come first, each with its papers in any topic."),
          domainChart(some),
        ],
      ),
    ],
  };
}
