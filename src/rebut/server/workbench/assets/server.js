// Calls to the server, and its token.

import { $ } from "./dom.js";

export class Problem extends Error {
  constructor(detail, line = null) {
    super(detail);
    this.line = line;
  }
}

/** GET, or POST JSON or a file. A server that wants its token is asked again once the user has given it. */
export async function call(path, body) {
  const isFile = body instanceof Blob;
  for (;;) {
    const token = sessionStorage.getItem("token");
    const type = isFile ? "application/octet-stream" : "application/json";
    const headers = { "Content-Type": type, ...(token && { Authorization: `Bearer ${token}` }) };
    const sent = body === undefined ? {} : { method: "POST", body: isFile ? body : JSON.stringify(body) };
    const response = await fetch(path, { headers, ...sent }).catch(() => {
      throw new Problem("the server cannot be reached. Is it still running?");
    });
    const reply = await response.json().catch(() => {
      throw new Problem(`the server's reply, with the status ${response.status}, cannot be read`);
    });
    if (response.ok) return reply;
    if (response.status !== 401 || !(await askForToken(Boolean(token)))) throw new Problem(reply.detail, reply.line);
  }
}

function askForToken(refused) {
  const dialog = $("sign-in");
  $("refused").hidden = !refused;
  $("token").value = dialog.returnValue = "";
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) => {
    const closed = () => {
      if (dialog.returnValue) sessionStorage.setItem("token", $("token").value);
      resolve(Boolean(dialog.returnValue));
    };
    dialog.addEventListener("close", closed, { once: true });
  });
}
