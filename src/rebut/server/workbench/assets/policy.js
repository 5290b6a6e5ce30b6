// Getting rules for the source, and changing them.

import { count } from "./dom.js";
import { Problem, call } from "./server.js";
import { change, commit, hasText, same, state } from "./state.js";

/** Compile the source, or bring the rules up to date with it. A person's edits are kept. */
export async function ensureRules() {
  const { source, rules, compiled, ruled } = state;
  if (rules === null && !hasText(source)) throw new Problem("there is no source: paste one, or upload a file");
  if (rules !== null && (!hasText(source) || same(source, ruled))) return;
  change({ busy: "Reading the source. A page takes some seconds, once." });
  const own = rules === compiled ? null : rules;
  const reply = await call("workbench/compile", { source, rules: own, earlier: ruled });
  if (source !== state.source || rules !== state.rules) return ensureRules();
  const named = source.map((each, at) => ({ ...each, name: reply.names[at] }));
  const fields = { rules: reply.rules, ruled: named, ...(same(named, source) ? {} : { source: named }) };
  if (own === null) return change({ ...fields, compiled: reply.rules });
  if (!reply.read && !reply.flagged) return change(fields);
  const flags = reply.flagged ? ` Under Rules, look at ${count(reply.flagged, "rule")} whose sentence changed.` : "";
  commit(`Read ${count(reply.read, "changed sentence")}, and kept your edits.${flags}`, fields);
}

export async function startAgain() {
  const { source } = state;
  const { rules } = await call("workbench/compile", { source });
  commit("Read the source afresh, without your edits.", { rules, compiled: rules, ruled: source, code: null });
}

/** `shown` has the rules and the source that the form was made from, since it names rules by their places. */
export async function edit(shown, fields) {
  requireCurrent(shown.rules);
  const rules = await call("workbench/edit", { ...shown, edit: fields });
  accept(shown.rules, rules, fields.kind === "review" ? "Marked a rule as reviewed." : "Changed the rules.");
}

export function accept(before, rules, label) {
  requireCurrent(before);
  commit(label, { rules });
}

export async function applyCode() {
  const { code, source } = state;
  if (code === null) return;
  await call("workbench/rules", { rules: code, source }); // only to have it refused if it is faulty
  commit("Applied the code.", { rules: code, code: state.code === code ? null : state.code });
}

function requireCurrent(rules) {
  if (state.code !== null) throw new Problem("first apply or discard what you typed under Code");
  if (rules !== state.rules) throw new Problem("the rules have changed in the meantime, so try again");
}
