// Lists, drawn a part at a time, and the rows of terms and concepts in them.
function list(id, items, draw, size) {
  const rows = html("div", { class: "rows", "data-group": "" });
  const more = html("button", {
    class: "more",
    click() {
      const first = rows.children.length;
      extend(position.shown[id] = first + Math.max(size, 20));
      joinGroup(rows);
      stopsIn(rows.children[first])[0].focus();
    },
  });
  function extend(length) {
    fill(rows, {}, items.slice(rows.children.length, length).map(draw));
    more.textContent = `Show more (${digits(Math.max(0, items.length - length))} left)`;
    more.hidden = length >= items.length;
  }
  extend(position.shown[id] ?? size);
  return [rows, more];
}

// In-domain merging gives a name one concept in each domain.
function entryName(entry) {
  const isShared = entry.kind === "concept" && data.inDomain && namesakes.get(entry.name) > 1;
  return isShared ? `${entry.name} [${entry.papers[0].domain}]` : entry.name;
}

const placeOf = (...entries) => ({ [entries[0].kind]: entries.map((entry) => entry.id) });
const entryLink = (entry) => link(placeOf(entry), entryName(entry));
const figure = (text, title) => html("span", { class: "count", title }, text);

function entryRow({ entry, count, alias }, ...extras) {
  return html(
    "div", { class: "row" },
    html("span", { class: "name" }, entryLink(entry), alias && html("small", {}, alias)),
    extras, chip(entry.label), figure(digits(count), counted(count, "paper")),
  );
}

const entryCells = ({ entry, count }) => (
  { id: entry.id, name: entry.name, label: entry.label, documents: count }
);

// `found` holds entries with their counts of papers.
function entryCard(id, title, found, size, hint = null, extras = () => null) {
  return found.length && card(
    id, title, [html("small", {}, "papers"), saveTable(title, () => found.map(entryCells))], hint && note(hint),
    list(id, found, (each) => entryRow(each, extras(each.entry)), size),
  );
}
