// The file that holds a source, its rules and its test cases.

import { VERDICTS } from "./dom.js";
import { Problem } from "./server.js";
import { BLANK } from "./state.js";

const FORMAT = "rebut-workbench/1";

const isText = (value) => typeof value === "string";
const textOrNone = (value) => value === null || isText(value);
const isSource = (value) => Array.isArray(value) && value.every((each) => isText(each?.name) && isText(each.text));
const isAsked = (value) => isText(value?.case) && isText(value.answer);
const isChanges = (value) => Boolean(value?.facts && value.weights);
const isVerdict = (value) => Object.hasOwn(VERDICTS, value);
const isReport = (value) => isVerdict(value?.verdict) && isText(value.program);
const isCase = (each) =>
  isAsked(each?.asked) && isChanges(each.changes) && isReport(each.report) && [each.expected, each.before].every(isVerdict);

const FIELDS = {
  source: isSource,
  rules: textOrNone,
  ruled: isSource,
  code: textOrNone,
  asked: isAsked,
  changes: isChanges,
  cases: (value) => Array.isArray(value) && value.every(isCase),
  result: (value) => value === null || (isAsked(value?.asked) && isReport(value.report)),
};

export const isWorkspace = (data) => isText(data?.format) && data.format.startsWith("rebut-workbench/");

/** A case or a result says only whether it is `current`, rather than hold a copy of the rules. */
export function packed(state) {
  const pack = ({ rules, source = state.source, ...rest }) => ({
    ...rest,
    current: rules === state.rules && JSON.stringify(source) === JSON.stringify(state.source),
  });
  const fields = Object.fromEntries(Object.keys(FIELDS).map((name) => [name, state[name]]));
  return { format: FORMAT, ...fields, cases: state.cases.map(pack), result: state.result && pack(state.result) };
}

export function unpacked(data, name) {
  if (data.format !== FORMAT) throw new Problem(`${name} is a ${data.format} file, and this Rebut reads ${FORMAT}`);
  const faulty = Object.keys(FIELDS).find((field) => !FIELDS[field](data[field]));
  if (faulty) throw new Problem(`${name} is damaged: its “${faulty}” cannot be read`);
  const unpack = ({ current, ...rest }) => ({ ...rest, rules: current ? data.rules : null });
  const fields = Object.fromEntries(Object.keys(FIELDS).map((field) => [field, data[field]]));
  const result = data.result && { ...unpack(data.result), source: data.source };
  return { ...BLANK, ...fields, cases: data.cases.map(unpack), result };
}
