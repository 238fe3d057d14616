// The view of a term, of several terms together, or of a concept.
function selectionHeading(chosen) {
  if (chosen.length === 1) return [entryName(chosen[0]), " ", chip(chosen[0].label)];
  return parted(chosen.map((entry) => html(
    "span", {}, entryLink(entry),
    fill(link(placeOf(...chosen.filter((other) => other !== entry)), "×"), { class: "drop", "aria-label": `Without ${entry.name}` }),
  )), " + ");
}

function aliasWords({ aliases }) {
  const more = aliases.length > 8 ? ` and ${digits(aliases.length - 8)} more` : "";
  return aliases.length && `Also written ${aliases.slice(0, 8).join(", ")}${more}`;
}

function neighboursCard(chosen, some) {
  const found = neighbours(chosen, some);
  const isTerm = chosen[0].kind === "term";
  const row = ({ entry, count, strength }) => {
    const words = `${counted(count, "paper")} with ${[...chosen, entry].map(entryName).join(" + ")}`;
    return html(
      "div", { class: "row" }, html("span", { class: "name" }, entryLink(entry)), chip(entry.label),
      isTerm && figure(`${Number(strength.toPrecision(2))}×`, "Times as many shared papers as chance would give"),
      fill(link(placeOf(...chosen, entry), digits(count)), { class: "count shared", title: words, "aria-label": words }),
    );
  };
  const cells = ({ entry: { id, name, label }, count, ...figures }) => ({ id, name, label, shared: count, ...figures });
  return found.length && card(
    "neighbours", "Neighbours", saveTable("neighbours", () => found.map(cells)),
    note(isTerm && "By association: 3× is three times what chance would give. ", "The last number opens the shared papers."),
    list("neighbours", found, row, 12),
  );
}

// A type asks which things of that type stand beside the terms: which methods, or which materials.
function evidenceCards(some, chosen) {
  if (!state.type || chosen[0].kind !== "term") return papersCard("papers", "Papers and sentences", some, chosen);
  const beside = remembered((paper) => usesBeside(paper, chosen));
  const [found, rest] = [true, false].map((has) => some.filter((paper) => beside(paper).length > 0 === has));
  const hint = `Another term of the type ${state.type} is in the same sentence in ${digits(found.length)} of the `
    + `${counted(some.filter(hasText).length, "paper")}${some.every(hasText) ? "" : " whose texts this page holds"}.`;
  return [
    papersCard("papers", ["Beside the type ", chip(state.type)], found, chosen, hint, beside) || note(hint),
    papersCard("other-papers", found.length ? "The other papers" : "Papers and sentences", rest, chosen),
  ];
}

function selectionView(chosen) {
  const all = papersWith(chosen);
  const passed = kept(all);
  const some = byEvidence(chosen.length > 1 ? sharedPapers(chosen) : passed, chosen);
  const line = timeline();
  const [entry] = chosen;
  const [isAlone, isTerm] = [chosen.length === 1, entry.kind === "term"];
  const combine = isTerm && html("button", { id: "combine", class: "link", click: () => byId("search").focus() }, "Add a term");
  const facts = [
    isAlone ? counted(some.length, "paper") : `${counted(some.length, "paper")} with ${chosen.length > 2 ? "all of them" : "both"}`,
    isAlone && !isTerm && `a concept, with ${counted(entry.mentions, "mention")} in all`,
    isAlone && aliasWords(entry),
    isAlone && entry.broader && ["Broader term: ", entryLink(entry.broader)],
    combine,
    isTerm && !isAlone && sentenceSwitch(),
  ];
  return {
    title: chosen.map(entryName).join(" + "),
    parts: [
      about(
        selectionHeading(chosen), fill(note(parted(facts)), { "data-group": "" }), trendNote(some, line),
        passed.length < all.length && hiddenNote(`${digits(all.length - passed.length)} of the ${counted(all.length, "paper")}`),
      ),
      columns(evidenceCards(some, chosen), [
        yearChart(some, line, true),
        neighboursCard(chosen, some),
        isAlone && isTerm && [
          entryCard("narrower", "Narrower terms", withCounts(entry.narrower), 6),
          entry.topic && topicCard(entry.topic),
          entryCard("concepts", "In these concepts", conceptsAround(entry, some), 5),
        ],
        domainChart(some),
      ]),
    ],
  };
}
