// Adds sorting and filtering to tables. Every page is complete without it.
"use strict";

function sortKey(cell) {
  return cell.classList.contains("number") ? Number(cell.dataset.value ?? NaN) : cell.textContent;
}

function sortBy(table, heading) {
  const numeric = heading.classList.contains("number");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const collator = new Intl.Collator("en", { numeric: true });
  const compare = numeric ? (a, b) => a - b : collator.compare;
  const rows = Array.from(table.tBodies[0].rows, (row) => ({ row, key: sortKey(row.cells[heading.cellIndex]) }));
  // What was not measured goes last, whichever the direction.
  rows.sort((a, b) => Number.isNaN(a.key) - Number.isNaN(b.key) || compare(a.key, b.key) * (descending ? -1 : 1));
  table.tBodies[0].replaceChildren(...rows.map((entry) => entry.row));
}

function addSorting(table) {
  for (const heading of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(table, heading));
    heading.append(button);
  }
}

function addFilter(table) {
  const input = Object.assign(document.createElement("input"), { type: "search", placeholder: "Filter rows" });
  const count = document.createElement("output");
  input.setAttribute("aria-label", "Filter rows");
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    const rows = Array.from(table.tBodies[0].rows);
    for (const row of rows) {
      const text = Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
    count.value = input.value ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
  });
  const filter = Object.assign(document.createElement("p"), { className: "filter" });
  filter.append(input, count);
  table.parentNode.before(filter);
}

document.querySelectorAll("table.sorted").forEach(addSorting);
document.querySelectorAll("table.filtered").forEach(addFilter);
