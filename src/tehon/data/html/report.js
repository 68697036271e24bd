"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// The table of documents

const table = byId("documents");
const rows = all("#documents tbody tr").map((element, number) => {
  const link = element.querySelector("a");
  return { element, number, link, address: link.getAttribute("href") };
});
const step = Number(table?.dataset.rows);
let matching = rows;
let limit = step;

const fold = (text) => text.normalize("NFKC").toLowerCase();

function filter(most = step) {
  limit = most;
  const [search, kind, verdict, cause] = ["search", "kind", "verdict", "cause"].map((id) => byId(id).value);
  const words = fold(search).split(/\s+/);
  matching = rows.filter(({ element: { dataset }, link }) =>
    (!kind || dataset.kind === kind) &&
    (!verdict || dataset.verdict === verdict) &&
    (!cause || dataset.causes.split(" ").includes(cause)) &&
    words.every((word) => !word || fold(link.textContent).includes(word)));
  const shown = matching.slice(0, limit).map((row) => row.element);
  for (const element of shown) element.hidden = false;
  table.tBodies[0].replaceChildren(...shown);
  byId("matching").value = `${matching.length} / ${rows.length}`;
  byId("more").hidden = matching.length <= limit;
}

function sortBy(header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentElement.cells) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  for (const row of rows) {
    const cell = row.element.cells[header.cellIndex];
    row.key = cell.dataset.key ?? cell.textContent;
  }
  const { compare } = new Intl.Collator(document.documentElement.lang, { numeric: true });
  rows.sort((a, b) => sign * compare(a.key, b.key) || a.number - b.number);
  filter();
}

if (table) {
  byId("filters").addEventListener("input", () => filter());
  for (const button of all("thead button", table)) button.onclick = () => sortBy(button.parentElement);
  byId("more").onclick = () => {
    const first = matching[limit];
    filter(limit + step);
    first.link.focus();
  };
  for (const button of all("#shared button")) {
    button.onclick = () => {
      for (const id of ["search", "kind", "verdict"]) byId(id).value = "";
      byId("cause").value = button.dataset.cause;
      filter();
      byId("filters").scrollIntoView();
      byId("cause").focus();
    };
  }
  filter();
}

// One document

const view = byId("view");
const title = document.title;
let opened = null;
let scrolled = 0;
let beside = true;

function stored(id) {
  const template = document.createElement("template");
  template.innerHTML = byId(id).textContent;
  return template.content;
}

function openDocument(row) {
  view.replaceChildren(stored(`view-${row.number}`));
  const text = byId("text");
  for (const side of ["ours", "theirs"].filter((side) => side in text.dataset)) {
    const parts = [...stored(`text-${text.dataset[side]}`).children];
    for (const slot of all(`.${side}[data-part]`, text)) slot.prepend(parts[slot.dataset.part]);
  }
  placeFindings(text);
  const at = matching.indexOf(row);
  for (const [name, neighbour] of [["prev", matching[at - 1]], ["next", matching[at + 1]]]) {
    const link = view.querySelector(`[rel=${name}]`);
    if (neighbour) link.href = neighbour.address;
    else link.remove();
  }
  const choice = byId("beside");
  if (choice) {
    choice.checked = beside;
    choice.onchange = () => text.classList.toggle("beside", (beside = choice.checked));
    choice.onchange();
  }
}

// Each goes below the last block that starts at or above its line. Blocks and findings are in line order.
function placeFindings(text) {
  const blocks = all(".ours [data-line]", text);
  const below = new Map();
  let index = 0;
  for (const finding of all(".finding", view)) {
    while (Number(blocks[index + 1]?.dataset.line) <= Number(finding.dataset.at)) index++;
    const block = blocks[index];
    if (!block) continue;
    if (!below.has(block)) below.set(block, { length: block.textContent.length, place: placeBelow(block) });
    const { length, place } = below.get(block);
    // A quote helps only to find the spot in a longer block.
    const quote = finding.querySelector("q");
    if (quote && quote.textContent.length >= length * 0.8) quote.remove();
    place.append(finding);
  }
}

function placeBelow(block) {
  const place = document.createElement("div");
  if (block.matches("tr")) {
    const row = document.createElement("tr");
    Object.assign(row.insertCell(), { colSpan: block.cells.length, className: "under" }).append(place);
    block.after(row);
  } else if (block.matches("li")) {
    block.insertBefore(place, block.querySelector(":scope > :is(ul, ol, pre)"));
  } else {
    block.after(place);
  }
  return place;
}

// The address is #/PATH or #/PATH:LINE. Anything else is the overview.
function follow() {
  const [address, line] = location.hash.split(":");
  const row = rows.find((row) => row.address === address) ?? null;
  const before = opened;
  if (!before) scrolled = scrollY;
  opened = row;
  byId("overview").hidden = Boolean(row);
  view.hidden = !row;
  document.title = row ? row.link.textContent : title;
  if (!row) {
    view.replaceChildren();
    scrollTo(0, scrolled);
    before?.link.focus();
    return;
  }
  if (row !== before) openDocument(row);
  const finding = all(".finding", view).find((finding) => finding.dataset.at === line);
  if (finding) finding.scrollIntoView({ block: "center" });
  else scrollTo(0, 0);
  (finding ?? view.querySelector("h1")).focus({ preventScroll: true });
}

history.scrollRestoration = "manual";
addEventListener("hashchange", follow);
// A link to where the page already is changes no hash.
view.addEventListener("click", ({ target }) => target.hash && target.href === location.href && follow());
follow();
