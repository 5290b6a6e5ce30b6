// The page's one state. Actions call `change`, and each view `watch`es the fields that it shows.

export const NO_CHANGES = { facts: {}, weights: {}, assume: null, criterion: null };

/** The reviewer's work: all that the browser keeps, and that can be undone. */
export const BLANK = {
  source: [], // documents, as {name, text, pages}
  rules: null, // the policy file, once there is one
  compiled: null, // the rules as a reader wrote them; any others hold a person's work
  ruled: [], // the source that the rules were read from
  code: null, // the policy file as typed under Code, until it is applied
  asked: { case: "", answer: "" }, // and from a record: `given`, `message`, and a report to `replay`
  result: null, // {report, asked, rules, source}: a report before any contest, and what it came from
  changes: NO_CHANGES,
  cases: [], // {asked, changes, expected, before, report, rules}
  log: null, // {name, rows, counts}
  row: null, // the place in the log's rows of the one that is shown
};

const HISTORY = { past: [], future: [] }; // of {label, fields}
const MOST_UNDONE = 20;

export const KEPT = Object.keys({ ...BLANK, ...HISTORY, tab: null });

export let state = {
  ...BLANK,
  ...HISTORY,
  tab: "verdict",
  view: null, // {result, changes, report, html, controls}: the server's rendering of a result under changes
  pane: "source-text", // or "source" while it is being typed, or "discourse"
  busy: "",
  problem: "",
  note: "",
  unkept: false, // the browser has refused to keep the work
  retries: 0, // counts the times that the user has asked for failed views again
};

const watchers = [];

/** Values are replaced and never altered, so a field has changed just when it is another object. */
export function change(fields) {
  const changed = Object.keys(fields).filter((name) => fields[name] !== state[name]);
  state = Object.freeze({ ...state, ...fields });
  for (const { names, render } of watchers) if (names.some((name) => changed.includes(name))) render(state);
}

export function watch(names, render) {
  watchers.push({ names, render });
  render(state);
}

const current = (fields) => Object.fromEntries(Object.keys(fields).map((name) => [name, state[name]]));

/** A change that replaces some of the reviewer's work. `label` says what was done, beside its Undo. */
export function commit(label, fields) {
  const past = [...state.past, { label, fields: current(fields) }].slice(-MOST_UNDONE);
  change({ ...fields, past, future: [], note: label });
}

function travel(from, to, prefix) {
  const { label, fields } = state[from].at(-1);
  const back = [...state[to], { label, fields: current(fields) }];
  change({ ...fields, [from]: state[from].slice(0, -1), [to]: back, note: prefix + label, problem: "" });
}

export const undo = () => travel("past", "future", "Undone: ");
export const redo = () => travel("future", "past", "");
export const reset = () => change({ ...BLANK, ...HISTORY, tab: "verdict", problem: "" });

export const same = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);
export const hasText = (source) => source.some((each) => each.text.trim());
export const hasPolicy = () => state.rules !== null || hasText(state.source);
export const hasWork = () => hasPolicy() || Boolean(state.asked.case || state.asked.answer || state.log || state.cases.length);

export const isContested = ({ facts, weights, assume, criterion }) =>
  Boolean(Object.keys({ ...facts, ...weights }).length || assume || criterion);

/** Why the verdict that is shown is not that of what the page now holds; empty if it is. */
export function staleness({ result, view, changes, asked, rules, source } = state) {
  if (!result || !view) return "";
  if (view.result !== result || !same(view.changes, changes)) return "It is from before your last change.";
  if (!same(result.asked, asked)) return "The case or the answer has changed since.";
  if (result.rules !== rules) return "The rules have changed since.";
  return same(result.source, source) ? "" : "The source has changed since.";
}
