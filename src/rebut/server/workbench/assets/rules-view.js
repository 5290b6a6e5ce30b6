// The Rules tab: the rules in English, and the policy file as code.

import { checkAgain } from "./checking.js";
import { $, fill } from "./dom.js";
import { openFix, openForm } from "./form-view.js";
import { light } from "./lighting.js";
import { applyCode, edit, ensureRules, startAgain } from "./policy.js";
import { call } from "./server.js";
import { change, commit, hasPolicy, hasText, same, state, watch } from "./state.js";
import { fail, follow, perform } from "./tasks.js";

let shown = null; // the rules and the source that the list was made from

async function showList({ tab, rules, ruled }) {
  if (tab !== "rules" || same(shown, { rules, source: ruled })) return;
  const wanted = { rules, source: ruled };
  const html = rules === null ? "" : await call("workbench/rules", wanted);
  const focused = document.activeElement.closest("[data-row].statement")?.dataset.row;
  $("editor").innerHTML = html;
  shown = wanted;
  $("fix").hidden = !$("editor").querySelector("[data-llm]");
  if (focused) $("editor").querySelector(`.statement[data-row="${focused}"] button`)?.focus({ preventScroll: true });
}

async function showLint({ tab, rules, ruled }) {
  if (tab !== "rules") return;
  $("lint").innerHTML = rules === null ? "" : await call("workbench/lint", { rules, source: ruled });
}

function showTools({ rules, code, compiled, source, ruled }) {
  $("rule-tools").hidden = rules === null;
  $("no-rules").hidden = rules !== null;
  $("behind").hidden = rules === null || !hasText(source) || same(source, ruled);
  $("start-again").hidden = rules === compiled || !hasText(source);
  $("unapplied").hidden = code === null;
  $("apply-code").disabled = $("discard-code").disabled = code === null;
  fill($("code"), code ?? rules ?? "");
}

function showAs(how) {
  $("rule-tools").querySelector(`input[value="${how}"]`).checked = true;
  $("rules").dataset.show = how;
}

function goTo(at) {
  showAs("all");
  $("editor").querySelector(`.rule[data-at="${at}"] button`)?.focus();
}

function pointAtFault(error) {
  fail(error);
  if (!error.line) return;
  const lines = $("code").value.split("\n");
  const start = lines.slice(0, error.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
  $("code").setSelectionRange(start, start + (lines[error.line - 1] ?? "").length);
  $("code").focus();
}

function act({ target }) {
  const { form, at, edit: kind, rule, row, goto } = target.closest("button")?.dataset ?? {};
  const from = shown;
  if (form) openForm(from, form, Number(at));
  else if (goto) goTo(goto);
  else if (kind) perform("Changing the rules.", () => editFrom(from, { kind, rule, row }));
}

// Marking moves no rule, so a quick second mark can build on the first before the list has caught up.
const afterMarks = new WeakMap();

async function editFrom(list, fields) {
  await edit({ ...list, rules: afterMarks.get(list) ?? list.rules }, fields);
  if (fields.kind === "review") afterMarks.set(list, state.rules);
  await checkAgain();
}

function readSource() {
  if (state.tab !== "rules" || !hasPolicy()) return;
  perform("Reading the source.", async () => {
    await ensureRules();
    if (state.pane === "source") change({ pane: "source-text" });
  });
}

export function startRules() {
  watch(["rules", "code", "compiled", "source", "ruled"], showTools);
  watch(["tab"], readSource);
  follow(["tab", "rules", "ruled"], showList);
  follow(["tab", "rules", "ruled"], showLint);
  $("rules").onclick = act;
  for (const read of document.querySelectorAll(".read-source")) read.onclick = () => perform("Reading the source.", ensureRules);
  for (const type of ["focusin", "click"]) {
    $("editor").addEventListener(type, ({ target }) => light([target.closest(".statement")].filter(Boolean)));
  }
  $("show").onchange = ({ target }) => showAs(target.value);
  $("code").oninput = ({ target }) => change({ code: target.value === state.rules ? null : target.value });
  $("apply-code").onclick = () => perform("Applying the code.", () => applyCode().then(checkAgain), pointAtFault);
  $("discard-code").onclick = () => commit("Discarded what you typed under Code.", { code: null });
  $("start-again").onclick = () => perform("Reading the source.", () => startAgain().then(checkAgain));
  $("fix").onsubmit = (event) => {
    event.preventDefault();
    openFix($("fix-request").value, () => $("fix").reset());
  };
}
