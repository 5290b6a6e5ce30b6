// The files that the page saves.

import { isDue } from "./checking.js";
import { count, element } from "./dom.js";
import { applyCode, ensureRules } from "./policy.js";
import { Problem, call } from "./server.js";
import { change, staleness, state } from "./state.js";
import { packed } from "./workspace.js";

function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const stem = ({ source } = state) => (source.length === 1 && source[0].name.match(/([^/\\]+)\.\w+$/)?.[1]) || "policy";

/** This needs no server, so work can be saved while it is down. */
export const saveWork = () => download(`${stem()}.rebut.json`, JSON.stringify(packed(state), null, 1), "application/json");

export async function savePolicy() {
  await applyCode();
  await ensureRules();
  download(`${stem()}.delp`, state.rules, "text/plain");
}

function shown() {
  if (staleness()) change({ note: "The verdict that was saved is the one shown, which is out of date." });
  return { report: state.view.report, case: state.view.result.asked.case };
}

/** Whoever opens the file sees first whether it was contested, and what the customer said. */
export function saveReport() {
  const { report, case: words } = shown();
  const { format, verdict, contests, ...rest } = report;
  const isUnknown = !words && state.view.result.asked.replay;
  const saved = { format, verdict, contests, ...(!isUnknown && { case: words }), ...rest };
  download("report.json", JSON.stringify(saved, null, 2), "application/json");
}

export const savePage = async () => download("report.html", await call("workbench/page", shown()), "text/html");

export async function saveCases() {
  const { cases, rules } = state;
  if (rules === null || cases.some(isDue)) throw new Problem("the test cases have not all run on these rules yet");
  const entries = [];
  for (const { asked, report, expected, problem } of cases) {
    const name = (asked.case || asked.answer).replace(/\s+/g, " ").slice(0, 80);
    entries.push(problem ? "" : await call("workbench/test", { name, report, expected, rules }));
  }
  const left = entries.filter((each) => !each).length;
  const why = "cannot be put in the rules' own terms. “Save work” keeps every case";
  if (left === cases.length) throw new Problem(`these cases ${why}`);
  download(`${stem()}.cases`, `${["format rebut-tests 1", ...entries.filter(Boolean)].join("\n\n")}\n`, "text/plain");
  if (left) change({ note: `Left out ${count(left, "case")} that ${why}.` });
}
