// Keeps the work in this browser's IndexedDB, a record for each field, so that a reload loses nothing.

import { KEPT, change, hasWork, state, watch } from "./state.js";

const VERSION = 1;
const MOST_MILLISECONDS = 30 * 24 * 60 * 60 * 1000;
const channel = new BroadcastChannel("rebut-work");

let database = null;
let id = null; // of this tab's work
let written = {}; // the fields as they were last stored

const newId = () => `${Date.now()}-${Math.random()}`;
const fieldsOf = (work) => IDBKeyRange.bound([work], [work, []]);

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

function transact(work) {
  const transaction = database.transaction(["works", "fields"], "readwrite");
  work(transaction.objectStore("works"), transaction.objectStore("fields"));
  transaction.commit();
  return settled(transaction);
}

const all = (store, range) => settled(database.transaction(store).objectStore(store).getAll(range));
const works = async () => (await all("works")).sort((one, other) => other.at - one.at);

function adopt(work) {
  id = work;
  sessionStorage.setItem("work", id);
}

function store(at = Date.now()) {
  const fresh = KEPT.filter((name) => state[name] !== written[name]);
  if (!fresh.length || !(hasWork() || "source" in written)) return;
  const title = state.source[0]?.text.trim().slice(0, 40) || state.log?.name || "No source";
  written = state;
  transact((works, fields) => {
    works.put({ id, at, title });
    for (const name of fresh) fields.put({ id, name, value: state[name] });
  }).then(() => change({ unkept: false }), refused);
  channel.postMessage({ id, at });
}

function refused() {
  written = {};
  change({ unkept: true });
}

// Two tabs never write to one work: the one that hears of the other's writing takes a copy of its own.
channel.onmessage = ({ data }) => {
  if (data.forgotten) written = {};
  if (data.id !== id) return;
  adopt(newId());
  written = {};
  store(data.at - 1);
};

export async function load(work) {
  return Object.fromEntries((await all("fields", fieldsOf(work))).map(({ name, value }) => [name, value]));
}

/** Work from other tabs, newest first, as {id, at, title}. */
export const otherWorks = async () => (database ? (await works()).filter((each) => each.id !== id) : []);

export async function forget() {
  written = {};
  channel.postMessage({ forgotten: true });
  if (database) await transact((...stores) => stores.forEach((each) => each.clear()));
}

/** Bring back this tab's work, or else the latest, and keep every change from now on. */
export async function restore() {
  try {
    const opening = indexedDB.open("rebut-workbench", VERSION);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("works", { keyPath: "id" });
      opening.result.createObjectStore("fields", { keyPath: ["id", "name"] });
    };
    database = await settled(opening);
    const old = (await works()).filter((each) => Date.now() - each.at > MOST_MILLISECONDS);
    await transact((works, fields) => old.forEach((each) => [works.delete(each.id), fields.delete(fieldsOf(each.id))]));
    adopt(sessionStorage.getItem("work") ?? (await works())[0]?.id ?? newId());
    written = await load(id);
  } catch {
    return refused();
  }
  change(written);
  watch(KEPT, () => store());
}
