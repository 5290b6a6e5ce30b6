// Calls to the server, and its token.

export const $ = (id) => document.getElementById(id);

export class Problem extends Error {
  constructor(detail, line = null) {
    super(detail);
    this.line = line;
  }
}

/** GET, or POST a body. A server that wants its token is asked again once the user has given it. */
export async function call(path, body) {
  for (;;) {
    const token = sessionStorage.getItem("token");
    const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
    const request = body === undefined ? { headers } : { method: "POST", headers, body: JSON.stringify(body) };
    const response = await fetch(path, request).catch(() => {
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

/** A file's text, as {name, text, pages}. */
export async function extract(file) {
  const address = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Problem(`${file.name} cannot be read`));
    reader.readAsDataURL(file);
  });
  return call("v1/extract", { name: file.name, base64: address.split(",")[1] ?? "" });
}
