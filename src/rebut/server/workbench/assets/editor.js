// The rules editor. Its parts, joined in order, are the policy file.

import { $ } from "./server.js";

/** Each part with its text. A rule that was emptied takes its fields with it. */
function parts() {
  return [...$("editor").querySelectorAll("[data-part]")].map((field) => {
    const rule = field.closest("details")?.previousElementSibling;
    if (rule?.matches(".rule") && !rule.value.trim()) return [field, ""];
    return [field, field.id === "addition" && field.value ? `\n${field.value}\n` : field.value];
  });
}

export const editedRules = () => parts().map(([, text]) => text).join("");

export const hasEdits = () => parts().some(([field]) => field.value !== field.defaultValue);

/** Put the cursor on a line of the file, and return the field that holds it. */
export function goToLine(line) {
  let first = 1;
  let found = null;
  for (const [field, text] of parts()) {
    if (first > line) break;
    if (!field.hidden && text) found = [field, line - first];
    first += text.split("\n").length - 1;
  }
  if (!found) return null;
  const [field, below] = found;
  field.closest("details")?.setAttribute("open", "");
  const start = field.id === "addition" ? 0 : field.value.split("\n", below).join("\n").length + Math.sign(below);
  field.focus();
  field.setSelectionRange(start, start);
  return field;
}
