// Charts of some papers, or of some terms. A bar is a link that sets its filter. One bar is no chart.
// A share of fewer papers than this is drawn hollow, and does not set the scale.
const THIN_YEAR = 10;
const MOST_COLUMNS = 60;

function barChart(id, title, key, noun, values) {
  const rows = [...tally(values)].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0], "en"));
  const bar = ([value, count]) => html(
    "a", { class: "row", href: addressOf(here({ [key]: value })), "aria-label": `${value}: ${counted(count, noun)}` },
    html("span", { class: "name", title: value }, value),
    html("span", { class: "bar", style: `--size:${count / rows[0][1]};${key === "type" ? typeColour(value) : ""}` }),
    figure(digits(count)),
  );
  const save = saveTable(title, () => rows.map(([value, count]) => ({ [key]: value, [`${noun}s`]: count })));
  return rows.length > 1 && card(id, title, save, html("div", { class: "bars" }, list(id, rows, bar, 10)));
}

const domainChart = (some) => (
  barChart("by-domain", "Papers by domain", "domain", "paper", some.map((paper) => paper.domain))
);
const typeChart = (title, noun, found) => (
  barChart("by-type", title, "type", noun, found.map(({ entry }) => entry.label))
);

// Every chart spans the years of all the kept papers, so that two can be compared.
function axisOf({ totals }) {
  const known = [...totals.keys()];
  const length = known.at(-1) - known[0] + 1;
  return length > MOST_COLUMNS ? known : Array.from({ length }, (_, i) => known[0] + i);
}

function yearRows(some, line, asShare) {
  const counts = tally(yearsOf(some));
  const rows = axisOf(line).map((year) => {
    const [count, total] = [counts.get(year) ?? 0, line.totals.get(year) ?? 0];
    return { year, count, total, value: asShare ? count / (total || 1) : count, isThin: asShare && total < THIN_YEAR };
  });
  const highest = (those) => Math.max(0, ...those.map((row) => row.value));
  return { rows, top: highest(rows.filter((row) => !row.isThin)) || highest(rows) || 1 };
}

const column = ({ value, isThin }, top) => (
  html("span", { class: isThin && value ? `bar thin${value > top ? " cut" : ""}` : "bar", style: `--size:${Math.min(1, value / top)}` })
);

function yearChart(some, line, asShare) {
  if (!line || new Set(yearsOf(some)).size < 2) return null;
  const { rows, top } = yearRows(some, line, asShare);
  const step = Math.ceil(rows.length / 6);
  const bars = rows.map((row, i) => {
    const { year, count, total } = row;
    const amount = asShare && total ? `${digits(count)} of ${counted(total, "paper")}` : counted(count, "paper");
    const title = `${year}: ${amount}`;
    return html(
      "a", { href: addressOf(here({ from: year, to: year })), title, "aria-label": title },
      column(row, top), html("span", { class: "name" }, (rows.length - 1 - i) % step ? "" : `${year}`),
    );
  });
  const undated = some.length - yearsOf(some).length;
  const cells = () => rows.map(({ year, count, total }) => ({ year, papers: count, ...asShare && { of: total } }));
  return card(
    "by-year", asShare ? "Share of each year’s papers" : "Papers by year", saveTable("by year", cells),
    html("p", { class: "scale" }, asShare ? percent(top) : digits(top)),
    html("div", { class: "years", "data-group": "" }, bars),
    rows.some((row) => row.isThin && row.count) && note(`A hollow bar is of a year with under ${THIN_YEAR} papers${rows.some((row) => row.value > top) ? ", and is open if cut short" : ""}.`),
    undated && note(`${counted(undated, "paper")} without a year.`),
  );
}

function sparkline(some, line) {
  if (!line || new Set(yearsOf(some)).size < 2) return html("span", { class: "spark" });
  const { rows, top } = yearRows(some, line, true);
  // In so small a chart, a thin year's chance bar would be all that one sees.
  const full = rows.filter((row) => !row.isThin);
  const shown = full.filter((row) => row.count).length > 1 ? full : rows;
  return html("span", { class: "spark", "aria-hidden": true }, shown.map((row) => column(row, top)));
}

const points = (change) => `${change < 0 ? "−" : "+"}${Number(Math.abs(100 * change).toPrecision(2))}`;
const slopeWords = ({ change, low, high }) => (
  `${points(change)} points a year, with a 95% interval of ${points(low)} to ${points(high)}`
);

function trendNote(some, line) {
  const found = line && changeOf(some, line);
  if (!found?.documents) return null;
  if (found.documents < data.rules.fewest) return note("Too few papers to tell a trend.");
  const verdict = { rising: "Rising", falling: "Falling", unclear: "No clear trend" }[found.trend];
  return html(
    "p", { id: "trend", class: "note" }, html("strong", { class: found.trend }, verdict),
    `: ${percent(found.earlier)} of the papers of ${line.halves[0]}, and ${percent(found.later)} of ${line.halves[1]}`,
    ` (${slopeWords(found)}).`,
  );
}
