// Opening verdicts that were reached elsewhere: a saved report, a batch's output or an audit log.

import { Problem, call } from "./server.js";
import { NO_CHANGES, change, commit, hasPolicy, isContested, same, state } from "./state.js";

const MOST_ROWS = 2000;
const CHUNK = 500_000; // characters in one request

/** The fields that show a row. Its verdict is the recorded one, until the user checks it again. */
function showing(row, { rules, source } = state) {
  const asked = {
    case: row.case,
    answer: row.answer,
    given: row.given,
    ...(row.message && { message: row.message }),
    ...(row.replays && { replay: row.report }),
  };
  return { asked, result: { report: row.report, asked, rules, source, isRecorded: true }, changes: NO_CHANGES };
}

/** With no policy open, the one that the report was decided on. */
async function policyFor(report) {
  return hasPolicy() ? {} : { rules: await call("workbench/recorded", { report }), compiled: null };
}

export async function openReport(report, name) {
  const [row] = await call("workbench/rows", { rows: { [name]: { report, case: report?.case ?? null } } });
  const policy = await policyFor(report);
  commit(`Opened ${name}.`, { ...policy, ...showing({ ...row, report }, { ...state, ...policy }), row: null });
  change({ tab: "verdict" });
}

async function* linesOf(file) {
  const reader = file.stream().pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    yield* lines;
  }
  yield rest;
}

/** The rows to look at, in lots that fit a request. The others are only counted. */
async function* lotsOf(file, counts) {
  let [lot, size, number] = [{}, 0, 0];
  for await (const line of linesOf(file)) {
    number += 1;
    if (!line.trim()) continue;
    const row = parsed(line);
    if (row?.report?.verdict === "confirmed") counts.confirmed += 1;
    else if (!row?.report) counts[row?.error ? "failed" : "unreadable"] += 1;
    else if (counts.shown >= MOST_ROWS) counts.beyond += 1;
    else [lot[`line ${number}`], size, counts.shown] = [row, size + line.length, counts.shown + 1];
    if (size < CHUNK) continue;
    yield lot;
    [lot, size] = [{}, 0];
  }
  yield lot;
}

function parsed(line) {
  try {
    return JSON.parse(line);
  } catch {
    return null; // the last line of a log that is being written may be cut short
  }
}

export async function openLog(file) {
  const counts = { shown: 0, confirmed: 0, failed: 0, unreadable: 0, beyond: 0 };
  const read = [];
  for await (const lot of lotsOf(file, counts)) {
    const [given, rows] = [Object.values(lot), await call("workbench/rows", { rows: lot })];
    read.push(...rows.map((row, at) => ({ ...row, report: given[at].report })));
  }
  if (!counts.shown && !counts.confirmed && !counts.failed) {
    throw new Problem(`${file.name} has no row of “rebut batch” or of an audit log`);
  }
  const groups = [...Map.groupBy(read, (row) => JSON.stringify(row.group)).values()];
  const rows = groups.sort((one, other) => other.length - one.length).flat();
  const policy = rows.length ? await policyFor(rows[0].report) : {};
  commit(`Opened ${file.name}.`, { ...policy, log: { name: file.name, rows, counts }, row: null });
  change({ tab: "cases" });
}

/** Show a row or a saved case. Whatever the user had typed or contested can be brought back. */
function show(fields) {
  const known = [...state.cases, ...(state.row === null ? [] : [showing(state.log.rows[state.row])])];
  const isKept = known.some((each) => same(each.asked, state.asked) && same(each.changes, state.changes));
  if (isKept || !(state.asked.case || state.asked.answer || isContested(state.changes))) change({ ...fields, note: "" });
  else commit("Replaced the case and the answer.", fields);
  change({ tab: "verdict" });
}

export const showRow = (row) => show({ ...showing(state.log.rows[row]), row });
export const showCase = ({ asked, changes }) => show({ asked, changes, result: null, row: null });
export const askedOf = (row) => showing(row).asked;
