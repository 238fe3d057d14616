// The map: a circle a term, and a line to each one's closest. Filters change its sizes, never its places.
const TOPIC_COLOURS = [
  "#3b7dd8", "#e8833a", "#3aa66a", "#d6494f", "#9a68cf", "#1fb0bd", "#c9a912", "#e070b5", "#96684a", "#8aad2e", "#5b5fc0", "#7c8794",
];
const topicColour = ({ id }) => TOPIC_COLOURS[id - 1] ?? `hsl(${id * 137.5} 40% 62%)`;
const yearColour = (share) => `oklch(${50 + 36 * share}% 0.15 ${285 - 190 * share})`;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MARGIN = 24;

// The terms that name a topic come first, and then the best. A topic's own terms fill the frame.
function mapNodes(topic) {
  const own = data.nodes.map(([number, u, v]) => ({ term: terms[number], u, v }))
    .filter(({ term }) => !topic || term.topic === topic);
  for (const axis of ["u", "v"]) {
    const all = own.map((node) => node[axis]);
    const [low, high] = [Math.min(...all), Math.max(...all)];
    for (const node of own) node[axis] = high > low ? (node[axis] - low) / (high - low) : 0.5;
  }
  for (const node of own) node.papers = kept(node.term.papers);
  const worth = ({ term, papers: some }) => scoreAmong(term, some.length);
  const names = ({ term }) => term.topic.name.split("; ").slice(0, 2).reverse().indexOf(term.name);
  return own.filter((node) => hasType(node.term) && node.papers.length)
    .sort((a, b) => names(b) - names(a) || worth(b) - worth(a));
}

// Colours the nodes by the mean year of their papers, and returns the legend.
function colourByYear(nodes) {
  const means = nodes.map(({ papers: some }) => sum(yearsOf(some), (year) => year) / yearsOf(some).length);
  const known = means.filter(Number.isFinite).sort((a, b) => a - b);
  const [low, high] = [0.05, 0.95].map((share) => known[Math.floor(share * known.length)]);
  nodes.forEach((node, i) => {
    const share = high > low ? Math.min(1, Math.max(0, (means[i] - low) / (high - low))) : 0.5;
    node.colour = Number.isFinite(means[i]) ? yearColour(share) : "#999";
  });
  const ramp = html("span", { class: "ramp", style: `background:linear-gradient(90deg,${[0, 0.25, 0.5, 0.75, 1].map(yearColour)})` });
  return known.length && html("span", { id: "legend" }, `Mean year ${low.toFixed(1)}`, ramp, high.toFixed(1));
}

function mapLines(nodes) {
  const byTerm = new Map(nodes.map((node) => [node.term, node]));
  return data.lines.flatMap((numbers) => {
    const ends = numbers.map((number) => byTerm.get(terms[number]));
    const count = ends.every(Boolean) && kept(papersWith(ends.map((end) => end.term))).length;
    if (!count) return [];
    const [a, b] = ends;
    const words = `${a.term.name} + ${b.term.name}: ${counted(count, "paper")}`;
    const stroke = svg("line", a.term.topic === b.term.topic ? { style: `stroke:${b.colour}` } : { class: "across" });
    const target = svg("line", { class: "target" });
    const element = svg(
      "a", { href: addressOf(placeOf(a.term, b.term)), tabindex: -1, "aria-label": words },
      svg("title", {}, words), stroke, target,
    );
    return { ends, element, strokes: [stroke, target] };
  });
}

function drawNode(node, largest, light) {
  const { term, papers: own, colour } = node;
  const size = Math.sqrt(own.length / largest);
  const words = `${term.name}: ${counted(own.length, "paper")}`;
  const href = addressOf(placeOf(term));
  const pointing = { pointerenter: () => light(node), pointerleave: () => light(null) };
  const focus = ({ target }) => target.matches(":focus-visible") && light(node);
  node.unzoomed = (3 + 17 * size) * (isPhone() ? 0.62 : 1);
  node.label = measuredLabel(term.name, Math.round(11 + (isPhone() ? 3 : 7) * size));
  node.element = svg(
    "a", { href, "aria-label": words, ...pointing, focus, blur: () => light(null) },
    svg("title", {}, words), svg("circle", { r: node.unzoomed, style: `fill:${colour}` }),
  );
  // Labels lie over all circles, so each is an element of its own.
  node.text = svg("text", { "font-size": node.label.size, ...pointing, click: () => go(href) }, node.label.text);
}

function nearestTowards(nodes, from, [dx, dy]) {
  const cost = ({ x, y }) => {
    const along = (x - from.x) * dx + (y - from.y) * dy;
    return along > 0 ? along + 2 * Math.abs((x - from.x) * dy + (y - from.y) * dx) : Infinity;
  };
  return nodes.reduce((best, node) => (cost(node) < cost(best) ? node : best), from);
}

function mapFigure(nodes) {
  const frame = svg("svg", { role: "group", "aria-label": "Map of the terms" });
  const { view, move, reset } = viewport(frame, position.map, () => place());
  const lines = mapLines(nodes);
  let lit = new Set();

  function light(node) {
    const own = lines.filter((line) => line.ends.includes(node));
    lit = new Set(node ? [node, ...own.flatMap((line) => line.ends), ...own] : []);
    frame.classList.toggle("pointing", Boolean(node));
    for (const each of [...nodes, ...lines]) {
      for (const element of [each.element, each.text]) element?.classList.toggle("lit", lit.has(each));
    }
    // A label that appeared under the pointer would steal it, so only a bare circle's is added.
    if (!node || node.text.hasAttribute("display")) place(node);
  }

  function place(first = null) {
    const { width, height } = frame.getBoundingClientRect();
    const growth = view.zoom ** 0.35;
    for (const node of nodes) {
      node.x = view.x * width + view.zoom * (MARGIN + node.u * (width - 2 * MARGIN));
      node.y = view.y * height + view.zoom * (MARGIN + node.v * (height - 2 * MARGIN));
      node.radius = node.unzoomed * growth;
      fill(node.element, { transform: `translate(${node.x} ${node.y}) scale(${growth})` });
    }
    for (const { ends: [a, b], strokes } of lines) {
      for (const stroke of strokes) fill(stroke, { x1: a.x, y1: a.y, x2: b.x, y2: b.y });
    }
    const order = [...new Set([first ?? nodes[0], ...nodes])];
    placeLabels(order, width, height).forEach((spot, i) => {
      order[i].text.removeAttribute("display");
      fill(order[i].text, spot ?? { display: "none" });
      order[i].element.classList.toggle("bare", !spot);
    });
    frame.classList.toggle("zoomed", view.zoom > 1);
    position.map = { ...view };
  }

  function keydown(event) {
    const from = nodes.find((node) => node.element === event.target);
    const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 1 / MOST_ZOOM }[event.key];
    if (!from || !(factor || ARROWS[event.key]) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const next = factor ? from : nearestTowards(nodes, from, ARROWS[event.key]);
    const { width, height } = frame.getBoundingClientRect();
    const [x, y] = [next.x / width, next.y / height];
    if (factor) move(0, 0, factor, [x, y]);
    else if (x < 0 || x > 1 || y < 0 || y > 1) move(0.5 - x, 0.5 - y);
    next.element.focus({ preventScroll: true });
  }

  const largest = Math.max(10, ...nodes.map((node) => node.papers.length));
  for (const node of nodes) drawNode(node, largest, light);
  fill(frame, { keydown }, [
    svg("g", { class: "lines" }, lines.map((line) => line.element)),
    svg("g", { class: "nodes", "data-group": "" }, nodes.map((node) => node.element)),
    svg("g", { class: "labels", "aria-hidden": true }, nodes.map((node) => node.text)),
  ]);
  new ResizeObserver(() => frame.isConnected && place()).observe(frame);
  const button = (text, label, click) => html("button", { title: label, "aria-label": label, click }, text);
  const hint = note("Near terms share papers. Zoom in for more names. A term or a line opens its papers.");
  return html("div", { class: "frame" }, frame, hint, html(
    "div", { class: "zoom", "data-group": "" },
    button("+", "Zoom in", () => move(0, 0, 1.5)), button("−", "Zoom out", () => move(0, 0, 1 / 1.5)),
    button("↺", "Show the whole map", reset),
  ));
}

function mapCard(topic = null) {
  const nodes = mapNodes(topic);
  if (!nodes.length) return null;
  for (const node of nodes) node.colour = topicColour(node.term.topic);
  const legend = state.colour === "year" && colourByYear(nodes);
  const colours = years.length > 1 && choice(
    "colour", "Colour the map", [["", "Colour by topic"], ["year", "Colour by year"]], state.colour,
    (colour) => adjust({ colour }),
  );
  const cells = ({ term, papers: own }) => ({ ...entryCells({ entry: term, count: own.length }), topic: Number(term.topic.id) });
  return card(
    "map", `Map of ${counted(nodes.length, "term")}`, [legend, colours, saveTable("map", () => nodes.map(cells))],
    mapFigure(nodes),
  );
}
