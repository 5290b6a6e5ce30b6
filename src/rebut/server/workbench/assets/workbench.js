// The workbench. HTML comes only from the server's templates, which escape all text.
//
// `state.js` holds the one state. Actions (policy, checking, records, opening, saving) change it and never
// touch the page. Each `-view` module shows some of its fields, and calls actions.

import { startCases } from "./cases-view.js";
import { followChanges } from "./checking.js";
import { startContest } from "./contest-view.js";
import { startFrame } from "./frame-view.js";
import { startInputs } from "./inputs-view.js";
import { restore } from "./keeping.js";
import { startRules } from "./rules-view.js";
import { startVerdict } from "./verdict-view.js";

await restore();
for (const start of [startFrame, startInputs, startVerdict, startContest, startRules, startCases, followChanges]) start();
document.body.inert = false;
