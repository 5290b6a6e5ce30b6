// What stands around the panels: opening, saving, undoing, the tabs, and progress and errors.

import { $, button, element } from "./dom.js";
import { forget, otherWorks } from "./keeping.js";
import { openExample, openFiles, openKept, openPolicy } from "./opening.js";
import { saveCases, savePage, savePolicy, saveReport, saveWork } from "./saving.js";
import { call } from "./server.js";
import { change, hasPolicy, hasWork, redo, reset, state, undo, watch } from "./state.js";
import { fail, perform, retry } from "./tasks.js";

const TABS = ["verdict", "rules", "cases"];
const SAVES = { "save-policy": savePolicy, "save-cases": saveCases, "save-report": saveReport, "save-page": savePage };
const starters = new Map();

function showTab({ tab }) {
  for (const name of TABS) {
    Object.assign($(`${name}-tab`), { ariaSelected: String(name === tab), tabIndex: name === tab ? 0 : -1 });
    $(name).hidden = name !== tab;
  }
  document.body.dataset.tab = tab;
  $("results").scrollTop = 0;
}

function showStatus({ busy, problem, note, past, future }) {
  $("results").ariaBusy = String(Boolean(busy));
  $("progress").textContent = busy;
  $("problem").hidden = !problem;
  $("problem-text").textContent = problem && `Error: ${problem}`;
  $("note").hidden = !note;
  $("note-text").textContent = note;
  $("note-undo").hidden = note !== past.at(-1)?.label;
  Object.assign($("undo"), { disabled: !past.length, title: past.at(-1)?.label ?? "" });
  Object.assign($("redo"), { disabled: !future.length, title: future.at(-1)?.label ?? "" });
}

function showSaves({ view, cases, unkept }) {
  $("save-work").disabled = !hasWork();
  $("save-policy").disabled = !hasPolicy();
  $("save-cases").disabled = !cases.length;
  $("save-report").disabled = $("save-page").disabled = !view;
  $("kept").hidden = unkept;
  $("unkept").hidden = !unkept;
}

function offer(label, entries) {
  const options = entries.map(([title, open]) => {
    const option = new Option(title);
    starters.set(option, open);
    return option;
  });
  const group = element("optgroup", { label }, ...options);
  if (entries.length) $("starter").append(group);
  return group;
}

async function offerStarters() {
  const examples = await call("assets/examples.json");
  offer("Examples", examples.map((each) => [each.title, () => openExample(each)]));
  for (const example of examples) {
    const card = button(example.title, "card", () => perform("Opening.", () => openExample(example)));
    card.append(element("small", {}, example.shows));
    $("examples").append(card);
  }
  const when = (work) => new Date(work.at).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  const kept = (await otherWorks()).map((each) => [`${when(each)}: ${each.title}`, () => openKept(each)]);
  offer("Kept in this browser", kept).id = "kept-works";
  const { policies } = await call("v1/policies");
  offer("On this server", policies.map((name) => [name, () => openPolicy(name)]));
}

async function forgetAll() {
  if (!confirm("Forget all the work that this browser keeps? This cannot be undone.")) return;
  reset();
  await forget();
  $("kept-works")?.remove();
  change({ note: "This browser now keeps nothing." });
}

function startTabs() {
  TABS.forEach((tab, at) => {
    $(`${tab}-tab`).onclick = () => change({ tab });
    $(`${tab}-tab`).onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step) return;
      change({ tab: TABS.at((at + step) % TABS.length) });
      $(`${state.tab}-tab`).focus();
    };
  });
}

export function startFrame() {
  watch(["tab"], showTab);
  watch(["busy", "problem", "note", "past", "future"], showStatus);
  watch(["source", "rules", "asked", "view", "cases", "log", "unkept"], showSaves);
  startTabs();
  $("undo").onclick = $("note-undo").onclick = undo;
  $("redo").onclick = redo;
  $("close-note").onclick = () => change({ note: "" });
  $("close-problem").onclick = retry;
  $("forget").onclick = () => forgetAll().catch(fail);
  $("save-work").onclick = saveWork;
  $("saves").onclick = ({ target }) => {
    $("saves").hidePopover();
    if (target.id in SAVES) perform("Saving.", SAVES[target.id]);
  };
  $("open-starter").onclick = () => perform("Opening.", starters.get($("starter").selectedOptions[0]));
  for (const upload of document.querySelectorAll(".upload")) upload.onclick = () => $("file").click();
  $("file").onchange = () => {
    const files = [...$("file").files];
    $("file").value = "";
    if (files.length) perform("Reading the file.", () => openFiles(files));
  };
  onbeforeunload = (event) => {
    if (state.unkept && hasWork()) event.preventDefault();
  };
  offerStarters().catch(fail);
}
