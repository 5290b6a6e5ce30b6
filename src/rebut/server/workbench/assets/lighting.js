// Lighting up the sentences of the source that a part of the page quotes.

import { $ } from "./dom.js";
import { state } from "./state.js";

let quoting = null;

const spanOf = (holder) => holder.dataset.span.split("-").map(Number);

// Spans count characters, while a JavaScript string counts UTF-16 units.
const characters = (text) => Array.from(text);

/** Where a quote stands. A hand-edited policy may have the wrong span or none, so its words have the last say. */
function placeOf(quote) {
  const words = (quote.querySelector(".text") ?? quote).textContent;
  const [start, end] = spanOf(quote);
  const named = state.source.find((each) => each.name === quote.dataset.source);
  const there = named && characters(named.text).slice(start, end).join("").replace(/\r\n?/g, "\n");
  if (there === words) return { name: named.name, start, end };
  const holder = quote.closest('[data-kind="fact"]') ? null : state.source.find((each) => each.text.includes(words));
  if (!holder) return null;
  const before = characters(holder.text.slice(0, holder.text.indexOf(words))).length;
  return { name: holder.name, start: before, end: before + characters(words).length };
}

/** Light up the sentences that these elements quote, and no others. Without any, light the same again. */
export function light(holders = quoting) {
  quoting = holders;
  const quotes = (holders ?? []).flatMap((each) => [each, ...each.querySelectorAll("[data-span]")]);
  const places = quotes.filter((each) => each.dataset.span).map(placeOf).filter(Boolean);
  for (const sheet of [$("source-text"), $("discourse")]) {
    for (const sentence of sheet.querySelectorAll("[data-span]")) {
      const [start, end] = spanOf(sentence);
      const overlaps = (place) => place.name === sentence.dataset.source && place.start < end && start < place.end;
      sentence.classList.toggle("lit", places.some(overlaps));
    }
    const first = sheet.querySelector(".lit");
    const top = first?.offsetTop - sheet.scrollTop;
    if (top < 0 || top + first?.offsetHeight > sheet.clientHeight) sheet.scrollTop = first.offsetTop - sheet.clientHeight / 3;
  }
}
