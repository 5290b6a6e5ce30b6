// The reviewer's changes to a report. All are sent each time, so the report records one contest.

import { $ } from "./server.js";

const fields = (within = $("controls")) => [...within.querySelectorAll(".fact")];

export class Changes {
  facts = new Map(); // null makes a fact unknown
  weights = new Map();
  settings = new Map();

  /** Made while the controls show `report`, the one that the changes apply to. */
  constructor(report) {
    this.report = report;
    this.stated = new Set(fields().filter((each) => "stated" in each.dataset).map((each) => each.dataset.fact));
  }

  /** Take in what the reviewer did to one control. */
  note(input) {
    const { fact, rule } = input.closest("[data-fact], [data-rule]")?.dataset ?? {};
    if (fact) {
      const items = input.value.split(";").map((each) => each.trim()).filter(Boolean);
      this.facts.set(fact, items.length > 1 ? items : (items[0] ?? null));
    } else if (rule) {
      this.weights.set(rule, input.valueAsNumber);
      input.nextElementSibling.value = input.valueAsNumber.toFixed(2);
    } else {
      this.settings.set(input.dataset.setting, input.checked ? input.dataset.on : input.dataset.off);
    }
  }

  get request() {
    const facts = [...this.facts];
    return {
      report: this.report,
      facts: Object.fromEntries(facts.filter(([, value]) => value !== null)),
      retract: facts.filter(([name, value]) => value === null && this.stated.has(name)).map(([name]) => name),
      weights: Object.fromEntries(this.weights),
      ...Object.fromEntries(this.settings),
    };
  }

  /** Bring the controls up to date with newer ones. Those in use are never replaced, or a drag would end. */
  refresh(html) {
    const newer = Object.assign(document.createElement("template"), { innerHTML: html }).content;
    const known = new Map(fields().map((each) => [each.dataset.fact, each]));
    for (const fresh of fields(newer)) {
      const field = known.get(fresh.dataset.fact);
      if (!field) {
        if (!$("controls").contains(document.activeElement)) $("controls").replaceChildren(newer);
        continue;
      }
      if (fresh.dataset.question) field.dataset.question = fresh.dataset.question;
      else delete field.dataset.question;
      if (field.contains(document.activeElement)) continue;
      const inputs = fresh.querySelectorAll("input");
      field.querySelectorAll("input").forEach((input, index) => {
        Object.assign(input, { value: inputs[index].value, checked: inputs[index].checked });
      });
    }
    for (const field of fields()) field.classList.toggle("changed", this.facts.has(field.dataset.fact));
  }
}

export function fieldFor(question) {
  return fields().find((each) => each.dataset.question === question);
}
