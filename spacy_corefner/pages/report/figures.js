// Elements, charts and the network. Users' text enters the page only as text nodes and attributes.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

const html = (tag, attributes = {}, ...children) => (
  fill(document.createElement(tag), attributes, children)
);
const svg = (tag, attributes = {}, ...children) => (
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children)
);
const digits = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${digits(number)} ${noun}${number === 1 ? "" : "s"}`;
const colour = (label) => `--hue:${hues.get(label)};`;
const dot = (label) => html("span", { class: "dot", style: colour(label), title: label });

function card(id, title, hint, ...children) {
  const heading = html("h3", {}, title, " ", html("small", {}, hint));
  return html("section", { class: "card", id }, heading, ...children);
}

// A bar is a button that keeps only its type, domain or year.
function bar(field, value, count, most, name, figure) {
  const size = count && Math.max(2, 100 * count / most);
  const description = `${value}: ${counted(count, field === "label" ? "concept" : "paper")}`;
  const parts = [
    html("span", { class: "name" }, name),
    html("span", { class: "bar", style: `--size:${size}%;${field === "label" ? colour(value) : ""}` }),
    html("span", { class: "count" }, figure),
  ];
  return html("button", {
    title: description,
    "aria-label": description,
    "aria-pressed": state[field] === value,
    "data-bar": `${field} ${value}`,
    click: () => setFilter(field, state[field] === value ? null : value),
  }, field === "year" ? parts.reverse() : parts);
}

function barChart(field, title, counts) {
  const rows = [...counts].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0], "en"));
  return rows.length && card(`by-${field}`, title, "", html("div", { class: "bars" }, rows.map(
    ([value, count]) => bar(field, value, count, rows[0][1], value, digits(count)),
  )));
}

// Every concept's chart spans the years of the whole graph, so that two can be compared.
const years = (() => {
  const known = [...new Set(papers.map((paper) => paper.year))].filter((year) => year !== null);
  const first = Math.min(...known);
  const length = Math.max(...known) - first + 1;
  if (length > 80) return known.sort((a, b) => a - b);
  return Array.from({ length }, (_, i) => first + i);
})();

function yearChart(counts) {
  const undated = counts.get(null);
  const most = Math.max(...years.map((year) => counts.get(year) ?? 0));
  const step = Math.ceil(years.length / 8);
  const columns = years.map((year, i) => {
    const count = counts.get(year) ?? 0;
    const figure = count && (step === 1 || count === most) ? digits(count) : "";
    return bar("year", year, count, most, (years.length - 1 - i) % step ? "" : `${year}`, figure);
  });
  const hint = undated ? `${digits(undated)} without a year` : "";
  return years.length && card("by-year", "Papers by year", hint, html("div", { class: "years" }, columns));
}

function charts(concept) {
  const by = (field) => tally(
    (concept?.papers ?? papers).filter((paper) => passes(paper, field)).map((paper) => paper[field]),
  );
  const types = concept
    ? barChart("label", "Neighbours by type", tally(
      [...sharedPapers(concept).keys()].filter((other) => state.generic || !other.generic)
        .map((other) => other.label),
    ))
    : barChart("label", "All concepts by type", data.labels);
  const named = data.domains.length > 1 || data.domains[0] !== data.noDomain;
  const domains = named && barChart("domain", "Papers by domain", by("domain"));
  return html("div", { id: "charts" }, domains, yearChart(by("year")), types);
}

const RING = { nodes: 18, links: 2, width: 730, radius: 135, row: 34, label: 29 };

// Two arcs with one node a row, so that no labels overlap. Types stay together.
function placeOnRing(nodes) {
  const rows = Math.ceil(nodes.length / 2);
  const reach = RING.row * (rows + 0.4) / 2;
  const most = Math.max(...nodes.map((node) => node.count));
  const order = (node) => data.labels.findIndex(([label]) => label === node.concept.label);
  return nodes.sort((a, b) => order(a) - order(b) || byCount(a, b)).map((node, i) => {
    const side = i < rows ? 1 : -1;
    const y = side * RING.row * (i % rows - (rows - 1) / 2);
    const x = side * RING.radius * Math.sqrt(1 - (y / reach) ** 2);
    return { ...node, side, x, y, share: node.count / most };
  });
}

// Each node's strongest links. Around a centre, one shared paper is no news: all have it.
function chords(nodes, fewest) {
  const pairs = [];
  for (const a of nodes) {
    const shared = sharedPapers(a.concept);
    const strongest = nodes.map((b) => ({ a, b, count: shared.get(b.concept) }))
      .filter((pair) => pair.count >= fewest).sort((p, q) => q.count - p.count).slice(0, RING.links);
    pairs.push(...strongest.filter(({ b }) => !pairs.some((pair) => pair.a === b && pair.b === a)));
  }
  const most = Math.max(...pairs.map((pair) => pair.count));
  return pairs.map(({ a, b, count }) => ({
    ends: [a, b],
    element: svg("path", {
      d: `M${a.x} ${a.y}Q${(a.x + b.x) / 4} ${(a.y + b.y) / 4} ${b.x} ${b.y}`,
      "stroke-width": 0.5 + 2.5 * count / most,
    }),
  }));
}

function spoke(node) {
  const element = svg("path", {
    class: "spoke",
    style: colour(node.concept.label),
    d: `M0 0L${node.x} ${node.y}`,
    "stroke-width": 0.5 + 3 * node.share,
  });
  return { ends: [node], element };
}

function shortened(name) {
  const letters = [...name];
  return letters.length > RING.label ? `${letters.slice(0, RING.label - 1).join("")}…` : name;
}

function network(centre, candidates) {
  const nodes = placeOnRing(candidates.slice(0, RING.nodes));
  const links = [...chords(nodes, centre ? 2 : 1), ...(centre ? nodes.map(spoke) : [])];
  const height = RING.row * Math.max(3, Math.ceil(nodes.length / 2)) + 10;
  const figure = svg("svg", { viewBox: `${-RING.width / 2} ${-height / 2} ${RING.width} ${height}` });
  const light = (node) => () => {
    const own = links.filter((link) => link.ends.includes(node));
    const lit = new Set([node, ...own, ...own.flatMap((link) => link.ends)]);
    figure.classList.toggle("pointing", node !== null);
    for (const each of [...nodes, ...links]) each.element.classList.toggle("lit", lit.has(each));
  };
  for (const node of nodes) {
    const { concept, count, x, y, side } = node;
    const radius = 4 + 6 * Math.sqrt(node.share);
    const description = `${concept.name} (${concept.label}): ${counted(count, centre ? "shared paper" : "paper")}`;
    node.element = svg(
      "a",
      {
        href: `#${concept.id}`, style: colour(concept.label), "aria-label": description,
        mouseenter: light(node), focus: light(node), mouseleave: light(null), blur: light(null),
      },
      svg("title", {}, description),
      svg("circle", { cx: x, cy: y, r: radius }),
      svg(
        "text", { x: x + side * (radius + 5), y: y + 4, "text-anchor": side > 0 ? "start" : "end" },
        shortened(concept.name), svg("tspan", { dx: 5 }, digits(count)),
      ),
    );
  }
  fill(figure, {}, [...links, ...nodes].map((each) => each.element));
  if (centre) {
    figure.append(svg(
      "g", { class: "centre", style: colour(centre.label) }, svg("circle", { r: 16 }),
      svg("text", { y: 33, "text-anchor": "middle" }, shortened(centre.name)),
    ));
  }
  const legend = [...new Set(nodes.map((node) => node.concept.label))]
    .map((label) => html("span", {}, dot(label), label));
  return card(
    "network",
    centre ? "Occurs with" : "Top concepts",
    `${digits(nodes.length)} of ${digits(candidates.length)}; lines join those that share most papers`,
    nodes.length ? figure : html("p", { class: "note" }, "No concept to show."),
    html("p", { class: "legend note" }, legend),
  );
}
