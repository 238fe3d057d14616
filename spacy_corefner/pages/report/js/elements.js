// Elements and wording. Users' text enters the page only as text nodes and attributes.
function fill(element, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => (
  fill(document.createElement(tag), attributes, children)
);
const svg = (tag, attributes = {}, ...children) => (
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children)
);
const byId = (id) => document.getElementById(id);

const digits = new Intl.NumberFormat("en").format;
const counted = (number, noun) => `${digits(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toFixed(share && share < 0.095 ? 1 + (share < 0.001) : 0)}%`;
const period = (first, last) => (first === last ? `${first}` : `${first}–${last}`);
const parted = (parts, mark = " · ") => parts.filter(Boolean).flatMap((part, i) => [i && mark, part]);

const note = (...children) => html("p", { class: "note" }, children);
const link = (place, ...children) => html("a", { href: addressOf(place) }, children);
const typeColour = (label) => `--hue:${hues.get(label)};`;
const chip = (label) => html("span", { class: "chip", style: typeColour(label) }, label);
const swatch = (colour) => html("span", { class: "dot", style: `background:${colour}` });

function card(id, title, tools, ...children) {
  const heading = html("header", {}, html("h3", {}, title), html("span", { class: "tools" }, tools));
  return html("section", { class: "card", id }, heading, children);
}

function about(heading, ...children) {
  return html("section", { id: "about" }, html("h2", { tabindex: -1 }, heading), children);
}

const columns = (wide, narrow) => (
  html("div", { class: "columns" }, html("div", {}, wide), html("div", {}, narrow))
);

function choice(id, label, options, chosen, choose) {
  const select = html(
    "select", { id, "aria-label": label, change: () => choose(select.value) },
    options.map(([value, text]) => html("option", { value }, text)),
  );
  select.value = chosen ?? "";
  return select;
}
