// Work that waits for the server: what the user asks for, and views that follow the state.

import { change, state, watch } from "./state.js";

let queue = Promise.resolve();

export const fail = (error) => change({ problem: error.message });

/** Tasks run in the order in which they were asked for. One that fails has changed nothing. */
export function perform(busy, work, failed = fail) {
  queue = queue.then(async () => {
    change({ busy, problem: "", note: "" });
    try {
      await work();
    } catch (error) {
      failed(error);
    }
    change({ busy: "" });
  });
}

/**
 * Keep something up to date with these fields. One `fetch` runs at a time, so a drag or fast typing makes few
 * calls, and the last reply is always for the latest state.
 */
export function follow(names, fetch) {
  let running = false;
  let behind = false;
  watch([...names, "retries"], async () => {
    behind = true;
    if (running) return;
    running = true;
    while (behind) {
      behind = false;
      await fetch(state).catch((error) => behind || fail(error));
    }
    running = false;
  });
}

export const retry = () => change({ retries: state.retries + 1, problem: "" });
