// The dialog in which a rule is changed. A refusal is shown in it, so that what was typed stays.

import { checkAgain } from "./checking.js";
import { $ } from "./dom.js";
import { accept, edit } from "./policy.js";
import { call } from "./server.js";
import { state } from "./state.js";
import { fail, perform } from "./tasks.js";

function refuse(error) {
  if (!$("form").open) return fail(error);
  $("form-problem").textContent = `Error: ${error.message}`;
  $("form-problem").hidden = false;
}

function show(html, submit) {
  $("form-body").innerHTML = html;
  $("form-problem").hidden = true;
  $("form-body").onsubmit = (event) => {
    event.preventDefault();
    const filled = [...new FormData(event.target)].filter(([, value]) => value !== "");
    const work = async () => {
      if (!$("form").open) return; // a second click, after the first has closed it
      await submit({ kind: event.target.dataset.kind, ...Object.fromEntries(filled) });
      $("form").close();
      await checkAgain();
    };
    perform("Changing the rules.", work, refuse);
  };
  $("form-body").onchange = showChosen;
  showChosen();
  $("form").showModal();
}

/** A list cuts a long sentence short, so the chosen one is repeated below it. */
function showChosen() {
  $("chosen")?.replaceChildren($("form-body").querySelector("[name=target]").selectedOptions[0]?.text ?? "");
}

export function openForm(shown, form, at) {
  perform("Opening.", async () => show(await call("workbench/form", { ...shown, form, at }), (fields) => edit(shown, fields)));
}

export function openFix(request, done) {
  perform("The LLM is writing the change.", async () => {
    const before = state.rules;
    const { rules, html } = await call("workbench/fix", { rules: before, request });
    show(html, () => {
      accept(before, rules, "Made the LLM's change.");
      done();
    });
  });
}
