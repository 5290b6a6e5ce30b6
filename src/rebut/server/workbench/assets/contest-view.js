// The Contest panel: the facts and weights of the report, as the reviewer has changed them.

import { contest, dropChanges, setFacts } from "./checking.js";
import { $, element } from "./dom.js";
import { light } from "./lighting.js";
import { isContested, state, watch } from "./state.js";

const fields = (within = $("controls")) => [...within.querySelectorAll(".fact")];
const controlOf = (field) => field.querySelector("input:checked") ?? field.querySelector("input, select");

export function focusQuestion(question) {
  const field = fields().find((each) => each.dataset.question === question);
  if (field) controlOf(field).focus();
}

function note(input) {
  const { fact, rule } = input.closest("[data-fact], [data-rule]")?.dataset ?? {};
  if (fact) {
    const items = input.value.split(";").map((each) => each.trim()).filter(Boolean);
    setFacts({ [fact]: items.length > 1 ? items : (items[0] ?? null) });
  } else if (rule) {
    contest({ weights: { ...state.changes.weights, [rule]: input.valueAsNumber } });
  } else {
    contest({ [input.dataset.setting]: input.checked ? input.dataset.on : input.dataset.off });
  }
}

let shown = null; // the result whose controls these are

/** While the result is the same, controls are updated in their places: replacing one would end a drag. */
function showControls({ view }) {
  $("contest").hidden = !view;
  const newer = element("template", { innerHTML: view?.controls ?? "" }).content;
  const known = new Map(fields().map((each) => [each.dataset.fact, each]));
  if (!view || view.result !== shown) {
    $("controls").replaceChildren(newer);
  } else {
    for (const fresh of fields(newer)) {
      if (known.has(fresh.dataset.fact)) update(known.get(fresh.dataset.fact), fresh);
      else $("controls").querySelector(".option").before(fresh);
    }
    for (const line of newer.querySelectorAll("p[id]")) $(line.id).replaceWith(line);
    for (const fresh of newer.querySelectorAll(".weight")) updateWeight(fresh);
    for (const fresh of newer.querySelectorAll("[data-setting]")) {
      $("controls").querySelector(`[data-setting="${fresh.dataset.setting}"]`).checked = fresh.checked;
    }
  }
  shown = view?.result;
  showChanges(state);
}

function update(field, fresh) {
  if (fresh.dataset.question) field.dataset.question = fresh.dataset.question;
  else delete field.dataset.question;
  field.querySelector(".problem").textContent = fresh.querySelector(".problem").textContent;
  if (!Object.hasOwn(state.changes.facts, field.dataset.fact)) setValue(field, controlOf(fresh).value, fresh);
}

function updateWeight(fresh) {
  const weight = [...$("controls").querySelectorAll(".weight")].find((each) => each.dataset.rule === fresh.dataset.rule);
  if (Object.hasOwn(state.changes.weights, fresh.dataset.rule)) return;
  weight.querySelector("input").value = fresh.querySelector("input").value;
  weight.querySelector("output").value = fresh.querySelector("output").value;
}

/** A text that is being typed is left alone. */
function setValue(field, value, fresh = null) {
  const unsure = fresh && !fresh.querySelector("input:checked");
  for (const input of field.querySelectorAll("input, select")) {
    if (input.type === "radio") input.checked = !unsure && input.value === value;
    else if (input !== document.activeElement || input.type !== "text") input.value = value;
  }
}

const written = (value) => (typeof value === "boolean" ? ["no", "yes"][Number(value)] : [value ?? ""].flat().join("; "));

function showChanges({ changes }) {
  $("uncontest").disabled = !isContested(changes);
  for (const field of fields()) {
    const isChanged = Object.hasOwn(changes.facts, field.dataset.fact);
    field.classList.toggle("changed", isChanged);
    if (isChanged) setValue(field, written(changes.facts[field.dataset.fact]));
    controlOf(field).ariaInvalid = field.querySelector(".problem").textContent ? "true" : null;
  }
  for (const weight of $("controls").querySelectorAll(".weight")) {
    if (!Object.hasOwn(changes.weights, weight.dataset.rule)) continue;
    weight.querySelector("input").value = changes.weights[weight.dataset.rule];
    weight.querySelector("output").value = changes.weights[weight.dataset.rule].toFixed(2);
  }
  for (const box of $("controls").querySelectorAll("[data-setting]")) {
    if (changes[box.dataset.setting]) box.checked = changes[box.dataset.setting] === box.dataset.on;
  }
}

export function startContest() {
  watch(["view"], showControls);
  watch(["changes"], showChanges);
  $("controls").oninput = $("controls").onchange = ({ target, type }) => {
    if ((target.type === "text") === (type === "change")) note(target); // a half-typed number is not a fact yet
  };
  $("controls").addEventListener("focusin", ({ target }) => target.type === "range" && light([target.parentElement]));
  $("uncontest").onclick = dropChanges;
}
