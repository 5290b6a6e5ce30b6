// Checking and contesting, and keeping the verdict and the test cases up with the rules.

import { applyCode, ensureRules } from "./policy.js";
import { Problem, call } from "./server.js";
import { NO_CHANGES, change, commit, isContested, same, state } from "./state.js";
import { follow } from "./tasks.js";

function decide(asked, rules) {
  if (asked.replay) return call("workbench/replay", { report: asked.replay, rules });
  return call("v1/check", { ...asked.given, rules, case: asked.case, answer: asked.message ?? asked.answer });
}

export async function check() {
  if (!state.asked.answer.trim() && !state.asked.message && !state.asked.replay) {
    throw new Problem("there is no answer to check: type what the chatbot replied");
  }
  await applyCode();
  await ensureRules();
  change({ busy: "Checking.", pane: state.pane === "source" ? "source-text" : state.pane });
  const { asked, rules, source, result: before } = state;
  const result = { report: await decide(asked, rules), asked, rules, source };
  if (state.result !== before) return; // something else was opened meanwhile
  const facts = Object.keys(state.changes.facts).length;
  if (!facts || !before || before.asked.case === asked.case) return change({ result });
  const changes = { ...state.changes, facts: {} };
  commit("This is another case, so your changes to the facts were left behind.", { result, changes });
}

/** After the rules have changed. */
export const checkAgain = () => state.result && same(state.result.asked, state.asked) && check();

export const contest = (fields) => change({ changes: { ...state.changes, ...fields } });
export const setFacts = (facts) => contest({ facts: { ...state.changes.facts, ...facts } });
export const dropChanges = () => commit("Took back your contest.", { changes: NO_CHANGES });

export const caseFor = ({ cases, result, changes } = state) =>
  result && cases.find((each) => same(each.asked, result.asked) && same(each.changes, changes));

/** Save the verdict that is shown as a test case, which should get the verdict `expected`. */
export function mark(expected) {
  const { result, changes, view } = state;
  const { report } = view;
  const rules = result.isRecorded ? null : result.rules;
  const made = { asked: result.asked, changes, expected, before: report.verdict, report, rules };
  const known = caseFor();
  change({ cases: known ? state.cases.map((each) => (each === known ? made : each)) : [...state.cases, made] });
}

async function rerun(saved, rules) {
  const before = saved.report.verdict;
  try {
    let report = await decide(saved.asked, rules);
    if (isContested(saved.changes)) ({ report } = await call("workbench/view", { report, changes: saved.changes }));
    return { ...saved, before, report, rules, problem: "" };
  } catch (error) {
    return { ...saved, rules, problem: error.message };
  }
}

export const isDue = (saved) => state.rules !== null && saved.rules !== state.rules;
export const runCasesAgain = () => change({ cases: state.cases.map((each) => ({ ...each, rules: null })) });

export function followChanges() {
  follow(["result", "changes"], async ({ result, changes }) => {
    if (!result) return change({ view: null });
    const view = await call("workbench/view", { report: result.report, changes, case: result.asked.case });
    change({ view: { ...view, result, changes }, ...(same(state.view?.changes, changes) ? {} : { problem: "" }) });
  });
  // One case at a time: storing its result brings the next.
  follow(["cases", "rules"], async ({ cases, rules }) => {
    const due = cases.find(isDue);
    if (!due) return;
    const done = await rerun(due, rules);
    if (rules === state.rules) change({ cases: state.cases.map((each) => (each === due ? done : each)) });
  });
}
