// Lists as files. Users' text stays text in them: no cell starts a formula, and no line break a field.
function csv(rows) {
  const cell = (value) => {
    if (typeof value !== "string") return value ?? "";
    return `"${(/^([\t\r\n]|\s*[-=+@－＝＋＠])/.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
  };
  const table = Array.isArray(rows[0]) ? rows : [Object.keys(rows[0]), ...rows.map(Object.values)];
  // Without a byte order mark, Excel does not read UTF-8.
  return `\ufeff${table.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}

// DP tells this file from a database's export, as the command line's does.
function ris(some) {
  const line = (tag, value) => `${tag}  - ${`${value}`.replace(/[\s\p{Cc}]+/gu, " ").trim()}\r\n`;
  return some.map(({ id, title, authors, year, source, doi, text, keywords }) => {
    const fields = { TY: "JOUR", DP: "corefner", ID: id, TI: title, AU: authors, PY: year, T2: source, DO: doi, AB: text, KW: keywords };
    const lines = Object.entries(fields).flatMap(([tag, values]) => [values].flat().filter(Boolean).map((value) => line(tag, value)));
    return `${lines.join("")}ER  - \r\n\r\n`;
  }).join("");
}

function saveButton(name, ending, content) {
  function click() {
    const href = URL.createObjectURL(new Blob([content()], { type: "text/plain;charset=utf-8" }));
    const words = `${document.title} ${name}`.toLowerCase().match(/[\p{L}\p{N}]+/gu);
    html("a", { href, download: `${[...new Set(words)].join("-").slice(0, 100)}.${ending}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  const format = ending.toUpperCase();
  const title = `Save as ${format}: ${name}`;
  return html("button", { class: "save", title, "aria-label": title, click }, format);
}

const saveTable = (name, rows) => saveButton(name, "csv", () => csv(rows()));
