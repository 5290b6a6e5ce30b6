// The Cases tab: the test cases, and the rows of an opened batch or audit log.

import { check, isDue, runCasesAgain } from "./checking.js";
import { $, badge, button, count, element } from "./dom.js";
import { askedOf, showCase, showRow } from "./records.js";
import { change, commit, isContested, state, watch } from "./state.js";
import { perform } from "./tasks.js";

const hasRun = (saved) => !isDue(saved) && !saved.problem;
const fails = (saved) => hasRun(saved) && saved.report.verdict !== saved.expected;
const hasMoved = (saved) => hasRun(saved) && saved.report.verdict !== saved.before;

/** Of chat messages, what the user said. */
function gist({ case: words }) {
  try {
    const said = JSON.parse(words).filter((each) => each.role === "user" && typeof each.content === "string");
    return said.map((each) => each.content).join(" ") || words;
  } catch {
    return words;
  }
}

function exchange(asked) {
  const line = (className, text) => text && element("p", { className }, text);
  return element("div", {}, line("said", gist(asked)), line("said quiet", `Answer: ${asked.answer || "a tool call"}`));
}

function standing(saved) {
  if (isDue(saved)) return ["Running…"];
  if (saved.problem) return [`Not run: ${saved.problem}`];
  const moved = hasMoved(saved) ? ["Changed: ", badge(saved.before), " → "] : [];
  const result = fails(saved) ? [element("b", { className: "fails" }, " Fails"), `: should be ${saved.expected}`] : [" Passes"];
  return [...moved, badge(saved.report.verdict), ...result, isContested(saved.changes) && " · with your changes"];
}

function caseItem(saved) {
  const open = () => {
    showCase(saved);
    perform("Checking.", check);
  };
  const remove = () => commit("Removed a test case.", { cases: state.cases.filter((each) => each !== saved) });
  const tools = element("p", { className: "tools" }, element("span", {}, ...standing(saved)), button("Show", "small", open), button("Remove", "link", remove));
  return element("li", { className: "case" }, exchange(saved.asked), tools);
}

function showCases({ cases }) {
  const tallies = [
    [cases.filter(isDue), "running"],
    [cases.filter(hasMoved), "changed"],
    [cases.filter(fails), "failing"],
    [cases.filter((each) => !isDue(each) && each.problem), "not run"],
  ].filter(([some]) => some.length).map(([some, word]) => `${some.length} ${word}`);
  const moved = cases.filter(hasMoved).length;
  $("case-count").textContent = cases.length ? ` ${cases.length}${moved ? `, ${moved} changed` : ""}` : "";
  $("cases-tab").classList.toggle("failing", cases.some(fails));
  $("case-tally").textContent = cases.length ? `${count(cases.length, "test case")}: ${tallies.join(", ") || "all pass"}.` : "";
  $("rule-cases").hidden = $("run-cases").hidden = !cases.length;
  $("rule-cases-text").textContent = $("case-tally").textContent;
  $("no-cases").hidden = cases.length > 0;
  const urgency = (saved) => 2 * hasMoved(saved) + fails(saved);
  $("case-list").replaceChildren(...cases.toSorted((one, other) => urgency(other) - urgency(one)).map(caseItem));
}

function groupItem(entries, marks) {
  const { verdict, reason, rule } = entries[0][1].group;
  const title = element("summary", {}, badge(verdict), ` ${count(entries.length, "row")}${reason && `, as ${reason}`}`, rule && element("q", {}, rule));
  const rows = entries.map(([at, row]) => {
    const expected = marks.get(keyOf(askedOf(row)));
    const marked = expected ? ` · marked ${expected === verdict ? "right" : "wrong"}` : "";
    const tools = element("p", { className: "tools" }, element("span", {}, row.name + marked), button("Show", "small", () => showRow(at)));
    return element("li", { className: "case" }, exchange(row), tools);
  });
  return element("details", { className: "group" }, title, element("ul", {}, ...rows));
}

const keyOf = (asked) => JSON.stringify([asked.case, asked.answer, asked.given]);

function showLog({ log, cases, tab }) {
  if (tab !== "cases") return;
  $("log").hidden = !log;
  $("no-log").hidden = Boolean(log);
  if (!log) return;
  const { confirmed, failed, unreadable, beyond } = log.counts;
  const others = [[confirmed, "confirmed"], [failed, "with an error"], [unreadable, "unreadable"], [beyond, "beyond what the page holds"]];
  const rest = others.filter(([number]) => number).map(([number, words]) => `${number} ${words}`).join(", ");
  $("log-tally").textContent = `${log.name}: ${count(log.rows.length, "row")} to look at.${rest && ` Not listed: ${rest}.`}`;
  $("step-through").hidden = !log.rows.length;
  const marks = new Map(cases.map((each) => [keyOf(each.asked), each.expected]));
  const open = [...$("groups").children].map((each) => each.open);
  const groups = Map.groupBy(log.rows.entries(), ([, row]) => JSON.stringify(row.group));
  $("groups").replaceChildren(...[...groups.values()].map((each, at) => Object.assign(groupItem(each, marks), { open: open[at] })));
}

export function startCases() {
  watch(["cases", "rules"], showCases);
  watch(["log", "cases", "tab"], showLog);
  $("run-cases").onclick = runCasesAgain;
  $("see-cases").onclick = () => change({ tab: "cases" });
  $("step-through").onclick = () => showRow(state.row ?? 0);
  $("close-log").onclick = () => commit(`Closed ${state.log.name}.`, { log: null, row: null });
}
