// The source, the case and the answer.

import { check } from "./checking.js";
import { $, element, fill, isNarrow } from "./dom.js";
import { light } from "./lighting.js";
import { ensureRules } from "./policy.js";
import { call } from "./server.js";
import { change, hasText, state, watch } from "./state.js";
import { follow, perform } from "./tasks.js";

const PANES = ["source", "source-text", "discourse"];

const chosen = () => Math.max($("document").selectedIndex, 0);

function showSource({ source, pane, rules }) {
  const shown = hasText(source) ? pane : "source";
  for (const id of PANES) $(id).hidden = id !== shown;
  const at = Math.min(chosen(), Math.max(source.length - 1, 0));
  $("document").replaceChildren(...source.map((each, place) => new Option(each.name, "", false, place === at)));
  $("document").hidden = shown !== "source" || source.length < 2;
  $("edit-source").hidden = $("discourse-option").hidden = shown === "source";
  $("show-discourse").checked = shown === "discourse";
  $("sourceless").hidden = rules === null || hasText(source);
  fill($("source"), source[at]?.text ?? "");
}

function typeSource() {
  const typed = { name: state.source[chosen()]?.name ?? "source", text: $("source").value };
  change({ source: state.source.length ? state.source.with(chosen(), typed) : [typed], pane: "source" });
}

function showAsked({ asked }) {
  fill($("case"), asked.case);
  fill($("answer"), asked.answer);
  const { facts, records, as_of } = asked.given ?? {};
  const known = Object.entries(facts ?? {}).map(([name, value]) => `${name}: ${value}`);
  const extras = [...known, records && "records", as_of && `as of ${as_of}`, asked.message?.tool_calls && "tool calls"];
  const text = [...extras, asked.replay && "the facts that were read then"].filter(Boolean).join("; ");
  $("given").hidden = !text;
  $("given-text").textContent = text;
}

/** What was read from the old words no longer stands for the new ones. */
function typeAsked({ target }) {
  const { replay, message, ...rest } = state.asked;
  change({ asked: { ...rest, ...(message && target.id === "case" && { message }), [target.id]: target.value } });
}

export function startInputs() {
  watch(["source", "pane", "rules"], showSource);
  watch(["asked"], showAsked);
  follow(["source", "pane"], async ({ source, pane }) => {
    if (pane !== "source-text" || !hasText(source)) return;
    try {
      $("source-text").innerHTML = await call("workbench/source", { source });
    } catch (error) {
      $("source-text").replaceChildren(...source.map((each) => element("p", { className: "text" }, each.text)));
      throw error;
    }
    light();
  });
  follow(["source", "pane", "rules"], async ({ source, pane, rules }) => {
    if (pane !== "discourse" || rules === null) return;
    $("discourse").replaceChildren(element("p", { className: "quiet" }, "Parsing the discourse."));
    $("discourse").innerHTML = await call("workbench/discourse", { rules, source });
    light();
  });

  $("source").oninput = typeSource;
  $("document").onchange = () => showSource(state);
  $("case").oninput = $("answer").oninput = typeAsked;
  $("drop-given").onclick = () => change({ asked: { case: state.asked.case, answer: state.asked.answer } });
  $("edit-source").onclick = () => {
    change({ pane: "source" });
    $("source").focus();
  };
  $("show-discourse").onchange = ({ target }) => {
    change({ pane: target.checked ? "discourse" : "source-text" });
    if (target.checked) perform("Reading the source.", ensureRules);
  };
  $("inputs").onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("inputs").requestSubmit();
  };
  $("inputs").onsubmit = (event) => {
    event.preventDefault();
    change({ tab: "verdict" });
    perform("Checking.", async () => {
      await check();
      if (isNarrow()) $("results").scrollIntoView();
    });
  };
}
