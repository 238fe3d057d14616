// The list, the overview, a concept's view, and the keys and links that move between them.
const [searchBox, list, main] = ["#search", "#list", "main"].map((s) => document.querySelector(s));

// Long lists are drawn a part at a time.
function inParts(container, items, draw, size) {
  const button = html("button", { class: "link", click: () => add()[0].focus() });
  let drawn = 0;
  function add() {
    const part = items.slice(drawn, drawn += size).map(draw);
    button.before(...part);
    button.textContent = `Show more (${digits(items.length - drawn)} left)`;
    if (drawn >= items.length) button.remove();
    return part;
  }
  container.append(button);
  add();
  return container;
}

function conceptRow({ concept, count, alias }) {
  // In-domain merging gives a name one concept in each domain.
  const domain = namesakes.get(concept.name) > 1 && concept.papers[0].domain;
  const aside = [alias, domain].filter(Boolean).join(" · ");
  return html(
    "a", { href: `#${concept.id}`, "aria-current": concept === state.concept || null },
    dot(concept.label),
    html("span", { class: "name" }, concept.name, aside && html("small", {}, aside)),
    html("span", { class: "count", title: counted(count, "paper") }, digits(count)),
  );
}

function drawList() {
  const query = searchBox.value.trim();
  const found = query ? search(query) : ranking();
  document.getElementById("found").textContent = `${counted(found.length, "concept")}`;
  list.replaceChildren();
  list.scrollTop = 0;
  inParts(list, found, (each) => fill(conceptRow(each), { tabindex: -1 }, []), 100);
  // Tab stops at the list once. The arrow keys move within it.
  list.querySelector("a")?.setAttribute("tabindex", 0);
  if (!found.length) {
    const elsewhere = data.complete ? "" : " `corefner search` looks through the whole graph.";
    list.append(html("p", { class: "note" }, `No concept on this page matches.${elsewhere}`));
  }
}

// The concept's mentions are marked, and those of other concepts are links.
function quotation(sentence, concept) {
  const own = (mention) => mention.concept === concept;
  const kept = [];
  for (const mention of [...sentence.mentions].sort((a, b) => own(b) - own(a) || b.end - a.end)) {
    if (kept.every((other) => other.end <= mention.start || mention.end <= other.start)) kept.push(mention);
  }
  const letters = [...sentence.text]; // offsets count characters, not UTF-16 units
  let place = 0;
  const upTo = (end) => letters.slice(place, place = end).join("");
  const parts = kept.sort((a, b) => a.start - b.start).flatMap((mention) => {
    const { id, name, label } = mention.concept;
    const [tag, link] = own(mention) ? ["mark", {}] : ["a", { href: `#${id}`, title: name, tabindex: -1 }];
    return [upTo(mention.start), html(tag, { ...link, style: colour(label) }, upTo(mention.end))];
  });
  return html("blockquote", {}, parts, upTo(letters.length));
}

function article(paper, quoted, concept) {
  const domain = paper.domain === data.noDomain ? null : paper.domain;
  const facts = [paper.year, paper.source, domain, paper.title && paper.id].filter(Boolean).join(" · ");
  const doi = paper.doi && html("a", {
    class: "link", target: "_blank", rel: "noreferrer",
    href: `https://doi.org/${encodeURIComponent(paper.doi).replaceAll("%2F", "/")}`,
  }, `doi:${paper.doi}`);
  return html(
    "article", { tabindex: -1 },
    html("h4", {}, paper.title || paper.id),
    html("p", { class: "note" }, facts, facts && doi && " · ", doi),
    [...quoted].map((sentence) => quotation(sentence, concept)),
  );
}

function mentionsCard(concept) {
  const mentions = concept.mentions.filter((mention) => passes(mention.sentence.paper));
  const byPaper = new Map();
  for (const { sentence } of mentions) {
    byPaper.set(sentence.paper, (byPaper.get(sentence.paper) ?? new Set()).add(sentence));
  }
  const hint = `${digits(mentions.length)} of ${digits(concept.total)}`;
  const section = card(
    "mentions", "Mentions", hint,
    concept.mentions.length < concept.total && html(
      "p", { class: "note" }, "This page holds a sample. For all of them, run ",
      html("code", {}, `corefner search GRAPH ${concept.id} --top ${concept.papers.length}`),
    ),
  );
  return inParts(section, [...byPaper], ([paper, quoted]) => article(paper, quoted, concept), 20);
}

function about(heading, ...rest) {
  return html(
    "section", { id: "about", class: "card" },
    state.concept && html("a", { class: "link", href: "#" }, "Overview"),
    html("h2", { tabindex: -1 }, heading), rest,
  );
}

function conceptView(concept) {
  const { name, label, aliases, total } = concept;
  const facts = `${counted(total, "mention")} in ${counted(concept.papers.length, "paper")}`;
  const passing = papersOf(concept).length;
  const more = aliases.length > 12 ? ` and ${digits(aliases.length - 12)} more` : "";
  return [
    about(
      [name, html("span", { class: "chip", style: colour(label) }, label)],
      html(
        "p", { class: "note" }, facts,
        passing < concept.papers.length && `, of which the filters keep ${digits(passing)}`,
        aliases.length && `. Also written as ${aliases.slice(0, 12).join(" · ")}${more}`,
      ),
    ),
    network(concept, neighbours(concept)), charts(concept), mentionsCard(concept),
  ];
}

// The top concepts of each type.
function leaders(ranked) {
  const columns = data.labels.map(([label]) => {
    const top = ranked.filter((each) => each.concept.label === label).slice(0, 8);
    return top.length && html("div", { class: "rows" }, html("h4", {}, label), top.map(conceptRow));
  });
  return card("leaders", "Top concepts by type", "with their papers", html("div", {}, columns));
}

function overview() {
  const hint = "Choose a concept to read its sentences, or a bar to keep only that domain, year or type.";
  const ranked = ranking();
  return [about("Overview", html("p", { class: "note" }, hint)), network(null, ranked), charts(null), leaders(ranked)];
}

function drawMain() {
  main.replaceChildren(...(state.concept ? conceptView(state.concept) : overview()));
}

function setFilter(field, value) {
  const pressed = document.activeElement.dataset.bar;
  state[field] = value;
  document.getElementById("filters").replaceChildren(
    ...["label", "domain", "year"].filter((each) => state[each] !== null).map((each) => html(
      "button",
      { "aria-label": `Remove the filter ${state[each]}`, click: () => { setFilter(each, null); searchBox.focus(); } },
      `${state[each]} ×`,
    )),
  );
  drawList();
  drawMain();
  if (pressed) [...main.querySelectorAll("[data-bar]")].find((b) => b.dataset.bar === pressed)?.focus();
}

function followAddress() {
  const fromMain = main.contains(document.activeElement);
  state.concept = conceptsById.get(location.hash.slice(1)) ?? null;
  drawMain();
  for (const row of list.querySelectorAll("a")) {
    row.ariaCurrent = row.hash === location.hash ? "true" : null;
  }
  if (fromMain) main.querySelector("h2").focus({ preventScroll: true });
  window.scrollTo(0, 0);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const stops = [searchBox, ...list.querySelectorAll("a, button")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step && stops.includes(target)) stops[stops.indexOf(target) + step]?.focus();
  else if (key === "Enter" && target === searchBox) list.querySelector("a")?.click();
  else if (key === "/" && target !== searchBox) { searchBox.focus(); searchBox.select(); }
  else if (key === "Escape") { searchBox.value = ""; searchBox.focus(); drawList(); }
  else return;
  event.preventDefault();
});
searchBox.addEventListener("input", drawList);
document.getElementById("generic").addEventListener("change", (event) => {
  setFilter("generic", event.target.checked);
});
window.addEventListener("hashchange", followAddress);
drawList();
followAddress();
