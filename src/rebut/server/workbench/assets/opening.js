// Opening files, examples and the server's policies. Each is read whole before it replaces anything.

import { check } from "./checking.js";
import { load } from "./keeping.js";
import { openLog, openReport } from "./records.js";
import { Problem, call } from "./server.js";
import { BLANK, change, commit, hasText, hasWork, state } from "./state.js";
import { isWorkspace, unpacked } from "./workspace.js";

function replace(title, fields) {
  if (hasWork()) commit(`Opened ${title}.`, fields);
  else change(fields);
  change({ pane: "source-text" });
}

export async function openExample(example) {
  const source = [{ name: "source", text: example.source.join("\n") }];
  replace(`“${example.title}”`, { ...BLANK, source, asked: { case: example.case, answer: example.answer } });
  change({ tab: "verdict" });
  await check();
}

export async function openPolicy(policy) {
  const { source, rules } = await call("workbench/policy", { policy });
  replace(`“${policy}”`, { ...BLANK, source, rules, ruled: source, asked: state.asked, log: state.log });
}

export async function openKept({ id, title }) {
  const kept = await load(id);
  replace(`“${title}”`, Object.fromEntries(Object.keys(BLANK).map((name) => [name, kept[name] ?? BLANK[name]])));
}

export async function openFiles(files) {
  const empty = files.find((each) => !each.size);
  if (empty) throw new Problem(`${empty.name} is empty`);
  const records = files.filter((each) => /\.jsonl?$/i.test(each.name));
  const texts = files.filter((each) => !records.includes(each));
  if (texts.length) await openTexts(texts);
  for (const file of records) await (/l$/i.test(file.name) ? openLog(file) : openJson(file));
}

async function openJson(file) {
  const data = await new Response(file).json().catch(() => {
    throw new Problem(`${file.name} is not JSON`);
  });
  if (isWorkspace(data)) replace(file.name, unpacked(data, file.name));
  else await openReport(data, file.name);
}

async function extract(file) {
  const text = await call(`workbench/file?name=${encodeURIComponent(file.name)}`, file).catch((error) => {
    throw new Problem(error.message.replace(/^the body/, file.name));
  });
  if (!hasText([text])) throw new Problem(`${file.name} has no text`);
  return text;
}

/** A document alone is a new version of the source, so edited rules stay and are brought up to date. */
async function openTexts(files) {
  const documents = await Promise.all(files.map(extract));
  const [policy, another] = documents.filter((each) => /\.delp$/i.test(each.name));
  if (another) throw new Problem("upload one policy file at a time, with its sources");
  const source = documents.filter((each) => each !== policy);
  const names = files.map((each) => each.name).join(", ");
  if (!policy) return replace(names, { source });
  await call("workbench/rules", { rules: policy.text, source }).catch((error) => {
    throw new Problem(`${policy.name}: ${error.message}`);
  });
  replace(names, { source, rules: policy.text, compiled: null, ruled: [], code: null });
}
