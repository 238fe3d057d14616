// Rising and falling, under the page's filters. It follows graph/query/trends.py, and a test compares the two.
const Z = 1.96;
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const yearsOf = (some) => some.map((paper) => paper.year).filter((year) => year !== null);

// All the kept papers' years, to measure some of them against. There must be two.
function timeline() {
  const all = yearsOf(kept(papers)).reverse();
  const totals = tally(all);
  if (totals.size < 2) return null;
  const [first, third] = [all[Math.floor(all.length / 4)], all[Math.floor(3 * all.length / 4)]];
  const reach = 1.5 * Math.max(third - first, 2);
  const drawn = (year) => Math.min(Math.max(year, first - reach), third + reach);
  const mean = sum(all, drawn) / all.length;
  const offset = (year) => drawn(year) - mean;
  const uneven = (year) => Math.abs(2 * all.indexOf(year) - all.length);
  const middle = [...totals.keys()].slice(1).reduce((best, year) => (uneven(year) < uneven(best) ? year : best));
  return {
    totals, offset, middle, size: all.length, before: all.indexOf(middle), spread: sum(all, (year) => offset(year) ** 2),
    halves: [period(all[0], all[all.indexOf(middle) - 1]), period(middle, all.at(-1))],
  };
}

function changeOf(some, { offset, middle, size, before, spread }) {
  const own = yearsOf(some);
  const share = own.length / size;
  const squares = sum(own, (year) => offset(year) ** 2);
  const observed = (1 - share) ** 2 * squares + share ** 2 * (spread - squares);
  const margin = Z * Math.sqrt(Math.max(observed, Math.max(share * (1 - share), 0.5 / size) * spread)) / spread;
  const change = Math.round(1e12 * sum(own, offset) / spread) / 1e12;
  const [low, high] = [change - margin, change + margin];
  const isClear = (low > 0 || high < 0) && own.length >= data.rules.fewest;
  const early = own.filter((year) => year < middle).length;
  return {
    documents: own.length, change, low, high, trend: isClear ? (change > 0 ? "rising" : "falling") : "unclear",
    earlier: early / before, later: (own.length - early) / (size - before),
  };
}

// The clearest and most telling come first in each list.
function termTrends(line) {
  const found = terms.filter((term) => hasType(term) && term.papers.length >= data.rules.fewest)
    .map((entry) => ({ entry, ...changeOf(kept(entry.papers), line) }));
  const worth = ({ entry, low, high }) => Math.max(low, -high) * quality(entry);
  const those = (trend) => found.filter((each) => each.trend === trend).sort((a, b) => worth(b) - worth(a));
  return { rising: those("rising"), falling: those("falling") };
}
