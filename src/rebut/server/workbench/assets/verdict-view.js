// The Verdict tab: the report, whether it is up to date, and marking it right or wrong.

import { caseFor, check, mark, setFacts } from "./checking.js";
import { focusQuestion } from "./contest-view.js";
import { $, VERDICTS, badge, button, isNarrow } from "./dom.js";
import { light } from "./lighting.js";
import { showRow } from "./records.js";
import { staleness, state, watch } from "./state.js";
import { perform, retry } from "./tasks.js";

function showReport({ view }) {
  $("welcome").hidden = Boolean(view);
  $("report").innerHTML = view?.html ?? "";
  if (!view) return light([]);
  enlivenSteps(view.report);
  for (const item of $("report").querySelectorAll(".questions li")) {
    const question = item.textContent;
    item.append(" ", button("Answer", "small", () => focusQuestion(question)));
  }
  for (const section of $("report").querySelectorAll(".claim")) {
    const { flips } = view.report.claims[section.dataset.claim];
    section.querySelectorAll(":scope > ul > li:has(> .badge)").forEach((item, index) => {
      item.append(" ", button("Try it", "small", () => {
        $("verdict-tab").focus({ preventScroll: true });
        setFacts(flips[index].facts);
      }));
    });
  }
}

/** A condition quotes nothing of the source, so it stands for the nearest rule above it. */
function ruleOf(step) {
  const above = step.parentElement.parentElement.closest("li")?.firstElementChild;
  return step.matches(':not([data-kind="fact"]):has([data-span])') ? step : above && ruleOf(above);
}

function enlivenSteps(report) {
  const steps = [...$("report").querySelectorAll(".step")].filter(ruleOf);
  const select = (chosen, quoting) => {
    for (const step of steps) step.ariaPressed = String(step === chosen);
    light(quoting);
  };
  for (const step of steps) {
    Object.assign(step, { tabIndex: ruleOf(step) === step ? 0 : -1, role: "button", title: "Light up its sentence" });
    step.onclick = () => {
      select(step, [ruleOf(step)]);
      if (isNarrow()) document.querySelector(".sheet:not([hidden])")?.scrollIntoView();
    };
    step.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      step.click();
    };
  }
  const worst = $("report").querySelector(`.claim:has(> h3 > .${report.verdict})`);
  const own = steps.filter((step) => worst?.contains(step) && ruleOf(step) === step);
  const deciding = own.find((step) => step.matches(`.${report.verdict === "undecided" ? "undecided" : "confirmed"}`)) ?? own[0];
  select(deciding, deciding ? [deciding] : [...(worst?.querySelectorAll(":scope > blockquote") ?? [])]);
}

function showStanding({ view, result, changes, problem }) {
  const why = staleness();
  // While the server is still working on a change, the old verdict is only dimmed.
  const isComing = why && !problem && (view.result !== result || view.changes !== changes);
  $("stale").hidden = !why || Boolean(isComing);
  $("stale-why").textContent = why;
  $("results").classList.toggle("outdated", Boolean(why));
  $("recorded").hidden = !view?.result.isRecorded || Boolean(why);
  $("summary").replaceChildren();
  if (view) {
    const { verdict, defeat_probability, contests } = view.report;
    const remark = why ? "out of date" : `${contests.length ? "contested · " : ""}defeat probability ${defeat_probability.toFixed(2)}`;
    $("summary").append(badge(verdict), ` ${remark}`);
  }
  $("marking").hidden = !view;
  $("marking").disabled = Boolean(why);
  if (view) showMarking(view.report.verdict, caseFor());
}

function showMarking(verdict, saved) {
  for (const choice of $("marking").querySelectorAll("button")) {
    const expected = choice.dataset.expected;
    choice.textContent = expected === verdict ? "Right" : `Wrong: should be ${expected}`;
    choice.ariaPressed = String(saved?.expected === expected);
    choice.classList.toggle("first", expected === verdict);
  }
  $("marked").textContent = saved ? "Saved as a test case." : "";
}

function showStepping({ log, row }) {
  $("stepping").hidden = !log || row === null;
  if ($("stepping").hidden) return;
  const { name, group } = log.rows[row];
  $("step-place").textContent = `${row + 1} of ${log.rows.length} (${name})`;
  $("step-group").textContent = group.rule || group.reason;
  $("previous").disabled = row === 0;
  $("next").disabled = row === log.rows.length - 1;
}

export function startVerdict() {
  for (const expected of Object.keys(VERDICTS)) {
    const choice = button("", "small", () => mark(expected));
    choice.dataset.expected = expected;
    $("marked").before(choice);
  }
  watch(["view"], showReport);
  watch(["view", "result", "changes", "asked", "rules", "source", "cases", "problem"], showStanding);
  watch(["log", "row"], showStepping);
  $("previous").onclick = () => showRow(state.row - 1);
  $("next").onclick = () => showRow(state.row + 1);
  for (const again of document.querySelectorAll(".check-again")) {
    again.onclick = () => {
      retry();
      perform("Checking.", check);
    };
  }
}
