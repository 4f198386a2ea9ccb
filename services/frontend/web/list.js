// The List view. It sends a pasted or dropped list once, and from then on the list as the server understood it, with
// the buyer's decisions. The browser keeps both, so that they survive a reload.
import { KeyNeeded, pageSettings } from "./api.js";
import { priceList } from "./basket_api.js";
import { bar, button, element, fill, find } from "./dom.js";
import { withEarlierDecisions } from "./list_decisions.js";
import { downloadList } from "./list_files.js";
import { skippedCard, unboughtCard } from "./list_lines.js";
import { orderCard, summaryCard } from "./list_plan.js";
import { sentence } from "./wording.js";

/**
 * @typedef {object} Kept
 * @property {Record<string, string>} fields what the form holds
 * @property {string} [sentText] the text from which the list was read; empty if it came from a file
 * @property {string} [fileName]
 * @property {import("./basket_api.js").List} [list]
 * @property {import("./basket_api.js").SkippedRow[]} [skipped]
 * @property {boolean} [isPending] the list was sent, and no answer has come
 */
/** @typedef {{basket: import("./basket_api.js").Basket, pricedAt: string}} Shown */

const LIST_ITEM = "pricebuster-list";
// Prices may be for one API key only, so like the key they are kept for this tab alone.
const RESULT_ITEM = "pricebuster-list-result";
const SETTINGS = ["max_retailers", "country", "currency", "deadline_ms"];

const form = /** @type {HTMLFormElement} */ (find("#list-form"));
const fileInput = /** @type {HTMLInputElement} */ (find("#list-file"));
const status = find("#list-status");
const output = find("#list-result");
/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @type {Kept} */
let kept = load(() => localStorage, LIST_ITEM) ?? { fields: {} };
/** @type {Shown | null} */
let shown = load(() => sessionStorage, RESULT_ITEM);
let pricing = new AbortController();
/** Passes an error to the page, which asks for a key. @type {(error: Error) => void} */
let raise = () => {};

/** A browser may refuse all storage. @param {() => Storage} storage @param {string} item */
function load(storage, item) {
  try {
    return JSON.parse(storage().getItem(item) ?? "null");
  } catch {
    return null;
  }
}

/** What does not fit is not kept, and neither is its older value. @param {() => Storage} storage @param {string} item @param {unknown} value */
function store(storage, item, value) {
  try {
    storage().removeItem(item);
    storage().setItem(item, JSON.stringify(value));
  } catch {
    // The view works without it.
  }
}

/** @param {Partial<Kept>} changes */
function keep(changes) {
  const fields = Object.fromEntries(["text", ...SETTINGS].map((name) => [name, field(name).value]));
  kept = { ...kept, ...changes, fields };
  store(() => localStorage, LIST_ITEM, kept);
  field("text").placeholder = kept.fileName
    ? `The list is from ${kept.fileName}.`
    : "2 x milk 2l\nbutter, 500 g\n6 eggs";
}

/** @param {string} tone @param {...import("./dom.js").Child} children */
function showStatus(tone, ...children) {
  fill(status, ...children).className = tone;
  output.ariaBusy = String(tone === "working");
}

/** @param {import("./basket_api.js").Progress} progress */
function showProgress({ stage, done, count }) {
  const text = stage === "planning" ? "Planning the orders…" : `Asking the retailers: ${done} of ${count} done`;
  const stop = () => {
    pricing.abort();
    keep({ isPending: false });
    showStatus("warn", "Stopped.");
  };
  showStatus("working", element("span", text), bar(done / count, "good"), button("button.quiet", "Stop", stop));
}

/** @type {import("./list_lines.js").Decide} */
function decide(index, change) {
  if (!kept.list) return;
  keep({ list: { ...kept.list, lines: kept.list.lines.map((line, at) => (at === index ? change(line) : line)) } });
  priceKeptList();
}

function showResult() {
  if (!shown) return void fill(output);
  const { basket, pricedAt } = shown;
  const hadFocus = output.contains(document.activeElement);
  fill(
    output,
    summaryCard(basket, pricedAt, () => downloadList(kept.list ?? basket.list)),
    skippedCard(kept.skipped ?? []),
    unboughtCard(basket, decide),
    ...basket.orders.map((order) => orderCard(order, basket, decide)),
  );
  // The button that was pressed is gone, so the keyboard goes on from the next line to settle.
  if (hadFocus && !output.contains(document.activeElement))
    /** @type {HTMLElement} */ (output.querySelector(".unbought button") ?? output).focus({ preventScroll: true });
}

/**
 * Resolves to null if it was stopped or failed, and then the status says why.
 * @param {Blob} list
 * @param {boolean} keepsOwnSettings a saved list's settings stand where the form has none
 */
async function price(list, keepsOwnSettings = false) {
  pricing.abort();
  const { signal } = (pricing = new AbortController());
  const settings = SETTINGS.map((name) => [name, field(name).value.trim()]).filter(
    ([, value]) => value || !keepsOwnSettings,
  );
  showStatus("working", "Sending the list…");
  try {
    const basket = await priceList(list, Object.fromEntries(settings), signal, showProgress);
    showStatus("", "");
    return basket;
  } catch (error) {
    if (signal.aborted) return null;
    showStatus("bad", sentence(/** @type {Error} */ (error).message));
    if (error instanceof KeyNeeded) raise(error);
    else keep({ isPending: false });
    return null;
  }
}

/** @param {import("./basket_api.js").Basket} basket */
function adopt(basket) {
  for (const name of SETTINGS) field(name).value = String(basket.list[name] ?? "");
  keep({ list: basket.list, isPending: false });
  shown = { basket, pricedAt: new Date().toISOString() };
  store(() => sessionStorage, RESULT_ITEM, shown);
  showResult();
}

async function priceKeptList() {
  keep({ isPending: true });
  const basket = await price(new Blob([JSON.stringify(kept.list)], { type: "application/json" }));
  if (basket) adopt(basket);
}

async function priceForm() {
  const text = field("text").value;
  if (kept.list && text === kept.sentText) return priceKeptList();
  keep({ isPending: true });
  const earlier = kept.list?.lines ?? [];
  const basket = await price(new Blob([text], { type: "text/plain" }));
  if (!basket) return;
  keep({ sentText: text, fileName: "", skipped: basket.skipped });
  adopt(basket);
  const lines = withEarlierDecisions(basket.list.lines, earlier);
  if (!lines) return;
  keep({ list: { ...basket.list, lines } });
  await priceKeptList();
}

/** @param {File | undefined} file */
async function priceFile(file) {
  if (!file) return;
  // Browsers give a CSV file the type of whatever program opens it.
  const type = /\.[ct]sv$/i.test(file.name) ? "text/csv" : "text/plain";
  const basket = await price(new Blob([file], { type }), true);
  fileInput.value = "";
  if (!basket) return;
  field("text").value = "";
  keep({ sentText: "", fileName: file.name, skipped: basket.skipped });
  adopt(basket);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  priceForm();
});
form.addEventListener("input", () => keep({}));
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
field("max_retailers").addEventListener("change", () => shown && form.requestSubmit());
fileInput.addEventListener("change", () => priceFile(fileInput.files?.[0]));
find("#list-choose").addEventListener("click", () => fileInput.click());
for (const name of ["dragover", "drop"]) {
  find("#list-view").addEventListener(name, (event) => {
    const { dataTransfer } = /** @type {DragEvent} */ (event);
    if (!dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (name === "drop") priceFile(dataTransfer.files[0]);
  });
}

async function offerExample() {
  const { example_list = "" } = await pageSettings();
  find("#list-example").hidden = !example_list;
  find("#list-example").onclick = () => {
    // This way the browser can undo it, and what was typed is not lost.
    field("text").select();
    if (!document.execCommand("insertText", false, example_list)) field("text").value = example_list;
    form.requestSubmit();
  };
}

/** Shows the view until `signal` aborts. @param {AbortSignal} signal @returns {Promise<void>} */
export async function showList(signal) {
  for (const [name, value] of Object.entries(kept.fields)) field(name).value = value;
  keep({});
  showStatus("", "");
  showResult();
  const ended = new Promise((resolve, reject) => {
    raise = reject;
    signal.addEventListener("abort", () => resolve(pricing.abort()));
  });
  if (kept.isPending || (kept.list && !shown && field("text").value === kept.sentText)) priceForm();
  await Promise.all([ended, offerExample()]);
}
