// The prompt for an API key. It checks a key at once, and keeps what was typed until the key is accepted.
import { KeyNeeded, request, useKey } from "./api.js";
import { find } from "./dom.js";

const form = find("#key-form");
const input = /** @type {HTMLInputElement} */ (find("#key-form input"));

export function askForKey() {
  form.hidden = false;
  input.focus();
}

/** Why the key is refused, or nothing. @param {string} key */
async function tryKey(key) {
  // A browser cannot send such a character in a header.
  const [stray] = /[^ -~]/u.exec(key) ?? [];
  if (stray) return `The key has the character ${stray}, which no key has. Copy it again, without quotation marks.`;
  useKey(key);
  const failure = await request("v1/retailers").catch((error) => error);
  return failure instanceof KeyNeeded ? "The server does not know this key." : "";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const refusal = await tryKey(input.value.trim());
  find("#key-refusal").textContent = refusal;
  if (!refusal) {
    input.value = "";
    form.hidden = true;
  }
  dispatchEvent(new PopStateEvent("popstate"));
});
