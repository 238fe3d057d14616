// The cross-table: the papers that each of some terms shares with each of some others.
const SIDE = 12;

// The sets that a side can show: every type and every topic.
const termSets = new Map([
  ["all", ["The top terms", () => true]],
  ...[...new Set(terms.map((term) => term.label))].sort().map((label) => (
    [`type:${label}`, [`Type: ${label}`, (term) => term.label === label]]
  )),
  ...topics.map((topic) => [`topic:${topic.id}`, [`Topic: ${topic.name}`, (term) => term.topic === topic]]),
]);

// The reader's own terms, which the search adds, or else the top of a set.
function tableSide(side) {
  const usual = side === "row" ? "type:Method" : "type:Material";
  const set = state[`${side}s`] ?? (termSets.has(usual) && !state.type ? usual : "all");
  const own = state[side].map((id) => byKind.term.get(id));
  const options = [...termSets].map(([value, [name]]) => [value, name]);
  const control = choice(
    `${side}s`, `The ${side}s`, own.length ? [["", "Your own terms"], ...options] : options, own.length ? "" : set,
    (value) => adjust({ [`${side}s`]: value, [side]: [] }),
  );
  const top = () => {
    const best = ranking("term").filter(({ entry }) => termSets.get(set)[1](entry)).slice(0, 3 * SIDE);
    return withoutFragments(best).slice(0, SIDE).map(({ entry }) => entry);
  };
  return [own.length ? own : top(), html("label", {}, side === "row" ? "Rows " : "Columns ", control)];
}

function crossTable(rows, across, counts) {
  // Shading goes by correlation, or a term that is in most papers would darken its whole column.
  const total = kept(papers).length;
  const share = remembered((term) => kept(term.papers).length / total);
  const shade = (a, b, count) => (
    Math.max(0, count / total - share(a) * share(b)) / Math.sqrt(share(a) * (1 - share(a)) * share(b) * (1 - share(b))) || 0
  );
  const cell = (row, other, count) => {
    if (row === other) return html("td", { class: "note" }, "–");
    const words = `${row.name} + ${other.name}: ${counted(count, "paper")}`;
    return html(
      "td", { style: `--size:${Math.min(1, 2 * shade(row, other, count))}` },
      count && fill(link({ ...placeOf(row, other), within: state.within }, digits(count)), { title: words, "aria-label": words }),
    );
  };
  const head = (term, scope) => html("th", { scope }, html("div", {}, entryLink(term), " ", figure(digits(kept(term.papers).length))));
  return html("div", { class: "sideways" }, html("table", { "data-group": "" }, [
    html("tr", {}, html("td"), across.map((term) => head(term, "col"))),
    rows.map((row, i) => html("tr", {}, head(row, "row"), across.map((other, j) => cell(row, other, counts[i][j])))),
  ]));
}

function tableView() {
  const [[rows, rowControl], [across, columnControl]] = ["row", "column"].map(tableSide);
  const counts = rows.map((row) => across.map((other) => sharedPapers([row, other]).length));
  const cells = () => [["term", ...across.map(entryName)], ...rows.map((row, i) => [row.name, ...counts[i]])];
  const isEmpty = !rows.length || !across.length;
  return {
    title: "Cross-table",
    parts: [
      about("Cross-table", note(
        "A number counts the papers that use both terms, and opens them. The darker a cell, the further it is beyond chance. ",
        "For rows or columns of your own, search from here.",
      )),
      card(
        "table", [rowControl, columnControl, sentenceSwitch()], !isEmpty && saveTable("table", cells),
        isEmpty ? nothing("term of a side", terms.length) : crossTable(rows, across, counts),
      ),
    ],
  };
}
