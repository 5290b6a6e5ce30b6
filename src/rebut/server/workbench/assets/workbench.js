// The workbench. HTML comes only from the server's templates, which escape all text.

import { Changes, fieldFor } from "./contest.js";
import { editedRules, goToLine, hasEdits } from "./editor.js";
import { $, Problem, call, extract } from "./server.js";
import { light, showSource } from "./source.js";

const state = {
  source: [], // documents, as {name, text}
  rules: null, // the policy file, once there is one
  edited: false, // whether the rules hold work of the reviewer's that is not saved
  report: null,
  changes: null,
};

// Work runs in the order in which it was asked for, so an older reply never replaces a newer one.
let queue = Promise.resolve();

function perform(work) {
  queue = queue.then(async () => {
    $("problem").hidden = true;
    for (const field of document.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
    $("results").setAttribute("aria-busy", "true");
    try {
      await work();
    } catch (error) {
      $("problem").textContent = `Error: ${error.message}`;
      $("problem").hidden = false;
      $("problem").scrollIntoView({ block: "nearest" });
    }
    $("results").removeAttribute("aria-busy");
    progress("");
  });
}

function progress(text) {
  $("progress").textContent = text;
}

function button(textContent, className, onclick) {
  return Object.assign(document.createElement("button"), { type: "button", textContent, className, onclick });
}

// Sources

const mayDropRules = () => !(state.edited || hasEdits()) || confirm("Your edits to the rules are not saved. Drop them?");

function setSource(source, rules = null) {
  Object.assign(state, { source, rules, edited: false });
  $("editor").replaceChildren();
  $("discourse").replaceChildren();
  $("editor-actions").hidden = true;
  $("save-policy").disabled = rules === null;
  markStale();
}

async function open(source, rules = null) {
  setSource(source, rules);
  $("source").value = source.map((each) => each.text).join("\n\n");
  showSource(source, "source-text");
  clearReport();
  if (rules !== null) await showRules(rules);
}

async function compile() {
  if (state.rules !== null) return;
  const { source } = state;
  if (!source.some((each) => each.text.trim())) throw new Problem("there is no source: paste one, or upload a file");
  progress("Reading the source. A page takes some seconds, once.");
  const { rules } = await call("v1/compile", { source });
  if (source !== state.source) return compile();
  state.rules = rules;
  $("save-policy").disabled = false;
}

function leaveEditing() {
  if ($("source").hidden) return;
  const typing = document.activeElement === $("source");
  showSource(state.source, "source-text");
  if (typing) $("source-text").focus();
}

async function showRules(rules) {
  $("editor").innerHTML = await call("workbench/editor", { rules, source: state.source });
  $("editor-actions").hidden = false;
}

async function applyEdits() {
  if (!hasEdits()) return;
  const rules = editedRules();
  try {
    await showRules(rules);
  } catch (error) {
    selectTab($("rules-tab"));
    const field = error.line && goToLine(error.line);
    if (!field) throw error;
    field.setAttribute("aria-invalid", "true");
    throw new Problem(error.message.replace(/^line \d+, column \d+: /, "")); // the form shows no line numbers
  }
  Object.assign(state, { rules, edited: true });
  $("discourse").replaceChildren();
  showSource(state.source, "source-text");
  markStale();
}

async function toggleDiscourse() {
  const wanted = $("show-discourse").checked;
  if (wanted && !$("discourse").childElementCount) {
    await compile();
    progress("Parsing the discourse.");
    $("discourse").innerHTML = await call("workbench/discourse", { rules: state.rules, source: state.source });
  }
  showSource(state.source, wanted ? "discourse" : "source-text");
  light($("report").querySelector('[aria-pressed="true"]'));
}

async function upload(files) {
  progress("Reading the file.");
  const documents = await Promise.all(files.map(extract));
  const policies = documents.filter((each) => /\.delp$/i.test(each.name));
  if (policies.length > 1) throw new Problem("upload one policy file at a time, with its sources");
  await open(documents.filter((each) => each !== policies[0]), policies[0]?.text ?? null);
}

// Reports

function markStale() {
  $("stale").hidden = !state.report;
}

function clearReport() {
  state.report = state.changes = null;
  $("report").replaceChildren();
  $("summary").replaceChildren();
  $("stale").hidden = $("contest").hidden = $("save-report").disabled = $("save-page").disabled = true;
}

async function check() {
  await applyEdits();
  await compile();
  leaveEditing();
  progress("Checking.");
  const asked = { rules: state.rules, case: $("case").value, answer: $("answer").value };
  try {
    await start(await call("v1/check", asked));
  } catch (error) {
    clearReport();
    throw error;
  }
  $("stale").hidden = asked.rules === state.rules && asked.case === $("case").value && asked.answer === $("answer").value;
}

/** Show a report that is not yet contested. */
async function start(report) {
  $("controls").innerHTML = await show(report);
  state.changes = new Changes(report);
  $("contest").hidden = false;
}

/** Show a report, and return its controls. */
async function show(report) {
  const view = await call("workbench/view", { report });
  state.report = report;
  $("report").innerHTML = view.report;
  $("summary").replaceChildren($("report").querySelector(".badge").cloneNode(true));
  $("summary").append(` defeat probability ${report.defeat_probability.toFixed(2)}`);
  $("welcome").hidden = true;
  $("save-report").disabled = $("save-page").disabled = false;
  $("undo").disabled = !report.contests.length;
  enliven(report);
  return view.controls;
}

/** Make a report's arguments, questions and flips answer to the mouse and the keyboard. */
function enliven(report) {
  const steps = [...$("report").querySelectorAll('.step[data-kind="rule"]:has([data-span])')];
  for (const step of steps) {
    Object.assign(step, { tabIndex: 0, role: "button", ariaPressed: "false", title: "Light up its sentence" });
    step.onclick = () => {
      select(step);
      if (matchMedia("(max-width: 52rem)").matches) document.querySelector(".sheet:not([hidden])")?.scrollIntoView();
    };
    step.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      step.click();
    };
  }
  const select = (chosen) => {
    for (const step of steps) step.ariaPressed = String(step === chosen);
    light(chosen);
  };
  const worst = $("report").querySelector(`.claim:has(> h3 > .${report.verdict})`);
  select(steps.find((step) => worst?.contains(step) && step.matches(".confirmed")) ?? null);

  for (const item of $("report").querySelectorAll(".questions li")) {
    const question = item.textContent;
    item.append(" ", button("Answer", "small", () => {
      const field = fieldFor(question);
      (field?.querySelector("input:checked") ?? field?.querySelector("input"))?.focus();
    }));
  }
  for (const section of $("report").querySelectorAll(".claim")) {
    const { flips } = report.claims[section.dataset.claim];
    section.querySelectorAll(":scope > ul > li:has(> .badge)").forEach((item, index) => {
      item.append(" ", button("Try it", "small", () => {
        for (const [name, value] of Object.entries(flips[index].facts)) state.changes.facts.set(name, value);
        $("verdict-tab").focus({ preventScroll: true });
        contest();
      }));
    });
  }
}

// A drag makes many changes. While one waits its turn, later ones go along with it.
let contestWaits = false;

function contest(input = null) {
  if (contestWaits) return;
  contestWaits = true;
  perform(async () => {
    contestWaits = false;
    const { changes } = state;
    if (!changes) return;
    try {
      const controls = await show(await call("v1/contest", changes.request));
      if (!contestWaits) changes.refresh(controls);
    } catch (error) {
      input?.setAttribute("aria-invalid", "true");
      $("undo").disabled = false;
      throw error;
    }
  });
}

function save(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Tabs

const tabs = [$("verdict-tab"), $("rules-tab")];

function selectTab(chosen) {
  for (const tab of tabs) {
    Object.assign(tab, { ariaSelected: String(tab === chosen), tabIndex: tab === chosen ? 0 : -1 });
    $(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

async function loadRules() {
  if ($("editor").childElementCount) return;
  await compile();
  leaveEditing();
  await showRules(state.rules);
}

for (const tab of tabs) {
  tab.onclick = () => {
    selectTab(tab);
    if (tab === $("rules-tab")) perform(loadRules);
  };
  tab.onkeydown = ({ key }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const other = tabs.find((each) => each !== tab);
    other.focus();
    other.click();
  };
}

// Events

$("inputs").onsubmit = (event) => {
  event.preventDefault();
  selectTab($("verdict-tab"));
  perform(async () => {
    await check();
    if (matchMedia("(max-width: 52rem)").matches) $("results").scrollIntoView();
  });
};
$("rules").onsubmit = (event) => {
  event.preventDefault();
  perform($("answer").value.trim() ? check : applyEdits);
};
for (const form of [$("inputs"), $("rules")]) {
  form.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
}
$("source").oninput = () => setSource([{ name: "source", text: $("source").value }]);
$("case").oninput = $("answer").oninput = markStale;
$("edit-source").onclick = () => {
  if (!mayDropRules()) return;
  showSource(state.source, "source");
  $("source").focus();
};
$("show-discourse").onchange = () => perform(toggleDiscourse);
$("choose-file").onclick = () => mayDropRules() && $("file").click();
$("file").onchange = () => {
  const files = [...$("file").files];
  $("file").value = "";
  if (files.length) perform(() => upload(files));
};
$("editor").oninput = () => {
  $("editor").querySelector("p.lint")?.replaceChildren("Apply your edits to lint them.");
  markStale();
};
$("editor").onclick = ({ target }) => target.dataset.line && goToLine(Number(target.dataset.line));
$("editor").addEventListener("focusin", ({ target }) => light(target.closest(".statement")));
$("controls").addEventListener("focusin", ({ target }) => target.type === "range" && light(target.parentElement));
$("controls").oninput = $("controls").onchange = ({ target, type }) => {
  if ((target.type === "text") !== (type === "change")) return; // a half-typed number is not a fact yet
  state.changes.note(target);
  contest(target);
};
$("undo").onclick = () => perform(() => start(state.changes.report));
$("save-policy").onclick = () => perform(async () => {
  await applyEdits();
  const stem = state.source.length === 1 && state.source[0].name.match(/^(.+)\.\w+$/)?.[1];
  save(`${stem || "policy"}.delp`, state.rules, "text/plain");
  state.edited = false;
});
$("save-report").onclick = () => perform(() => save("report.json", JSON.stringify(state.report, null, 2), "application/json"));
$("save-page").onclick = () => perform(async () => save("report.html", await call("workbench/page", { report: state.report }), "text/html"));
onbeforeunload = (event) => {
  if (state.edited || hasEdits()) event.preventDefault();
};

// Examples, and the server's policies

const starters = new Map();

function offer(label, entries) {
  const group = Object.assign(document.createElement("optgroup"), { label });
  for (const [title, load] of entries) {
    const option = new Option(title);
    starters.set(option, load);
    group.append(option);
  }
  if (entries.length) $("starter").append(group);
}

async function openExample(example) {
  selectTab($("verdict-tab"));
  await open([{ name: "source", text: example.source.join("\n") }]);
  $("case").value = example.case;
  $("answer").value = example.answer;
  await check();
}

async function openPolicy(policy) {
  const { source, rules } = await call("workbench/policy", { policy });
  await open(source, rules);
  $("case").focus();
}

$("open-starter").onclick = () => {
  const load = starters.get($("starter").selectedOptions[0]);
  if (load && mayDropRules()) perform(load);
};

perform(async () => {
  if ($("source").value) $("source").oninput(); // the browser may have restored it
  const examples = await call("assets/examples.json");
  offer("Examples", examples.map((each) => [each.title, () => openExample(each)]));
  for (const example of examples) {
    const card = button(example.title, "card", () => mayDropRules() && perform(() => openExample(example)));
    card.append(Object.assign(document.createElement("small"), { textContent: example.shows }));
    $("examples").append(card);
  }
  const { policies } = await call("v1/policies");
  offer("On this server", policies.map((name) => [name, () => openPolicy(name)]));
});
