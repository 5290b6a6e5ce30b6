// Small helpers for the page's elements.

export const $ = (id) => document.getElementById(id);

/** Children that are strings stay text. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const button = (text, className, onclick) => element("button", { type: "button", className, onclick }, text);

export const VERDICTS = { confirmed: "✓", defeated: "✗", undecided: "?" };

export const badge = (verdict) => element("span", { className: `badge ${verdict}` }, `${VERDICTS[verdict]} ${verdict}`);

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const isNarrow = () => matchMedia("(width < 52rem)").matches;

/** Setting a field to the text that it has would move its cursor. */
export function fill(field, text) {
  if (field.value !== text.replace(/\r\n?/g, "\n")) field.value = text;
}
