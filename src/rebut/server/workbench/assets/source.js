// The source panel: a text to edit, the same text with sentences lit, or its discourse tree.

import { $ } from "./server.js";

let shown = [];

export function showSource(documents, view) {
  shown = documents;
  for (const id of ["source", "source-text", "discourse"]) $(id).hidden = id !== view;
  $("edit-source").hidden = view === "source";
  $("discourse-option").hidden = view === "source" || !documents.length;
  $("show-discourse").checked = view === "discourse";
  light(null);
}

/** Light up the sentences that an element quotes, and no others. */
export function light(element) {
  const holders = element ? [element, ...element.querySelectorAll("[data-span]")] : [];
  const places = holders.filter((each) => each.dataset.span).map(placeOf).filter(Boolean);
  places.sort((one, other) => one.start - other.start);
  const texts = shown.map((each) => marked(each, places.filter((place) => place.name === each.name)));
  $("source-text").replaceChildren(...texts);
  if (!shown.length) $("source-text").textContent = "This policy file came without its source. Its quotes are under Rules.";
  for (const sentence of $("discourse").querySelectorAll(".sentence")) {
    const [start, end] = spanOf(sentence);
    const overlaps = (place) => place.name === sentence.dataset.source && place.start < end && start < place.end;
    sentence.classList.toggle("lit", places.some(overlaps));
  }
  for (const sheet of [$("source-text"), $("discourse")]) {
    const first = sheet.querySelector(".lit");
    const top = first?.offsetTop - sheet.scrollTop;
    if (top < 0 || top + first?.offsetHeight > sheet.clientHeight) sheet.scrollTop = first.offsetTop - sheet.clientHeight / 3;
  }
}

const spanOf = (element) => element.dataset.span.split("-").map(Number);

// Spans count characters, while a JavaScript string counts UTF-16 units.
const characters = (text) => Array.from(text);

/** Where a quote stands. A hand-edited policy may have the wrong span or none, so its words have the last say. */
function placeOf(quote) {
  const words = (quote.querySelector(".text") ?? quote).textContent;
  const [start, end] = spanOf(quote);
  const named = shown.find((each) => each.name === quote.dataset.source);
  const there = named && characters(named.text).slice(start, end).join("").replace(/\r\n?/g, "\n");
  if (there === words) return { name: named.name, start, end };
  const holder = quote.closest('[data-kind="fact"]') ? null : shown.find((each) => each.text.includes(words));
  if (!holder) return null;
  const before = characters(holder.text.slice(0, holder.text.indexOf(words))).length;
  return { name: holder.name, start: before, end: before + characters(words).length };
}

function marked({ name, text }, places) {
  const all = characters(text);
  const block = Object.assign(document.createElement("div"), { className: "text" });
  if (name !== "source") block.append(Object.assign(document.createElement("cite"), { textContent: name }));
  let at = 0;
  for (const { start, end } of places) {
    if (end <= at) continue;
    const textContent = all.slice(Math.max(at, start), end).join("");
    block.append(all.slice(at, start).join(""), Object.assign(document.createElement("mark"), { className: "lit", textContent }));
    at = end;
  }
  block.append(all.slice(at).join(""));
  return block;
}
