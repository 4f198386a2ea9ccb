// The form that makes or edits a watch, and the link that leads to it from a result.
import { currentSearch } from "./address.js";
import { button, element } from "./dom.js";
import { send } from "./watch_api.js";
import { comparedTotal, link } from "./watch_parts.js";
import { sentence } from "./wording.js";

/** @import { Channel, Definition, Watch } from "./watch_api.js" */

const INTERVALS = new Map([
  [60, "minute"],
  [900, "15 minutes"],
  [3600, "hour"],
  [21_600, "6 hours"],
  [86_400, "day"],
  [604_800, "week"],
]);
const NOT_OF_A_WATCH = ["limit", "offset", "max_age_s", "deadline_ms", "sort", "measure", "url"];

/** For the current search. It suggests a round target, a tenth under today's best. @param {import("./api.js").CostedOffer} best */
export function watchLink(best) {
  const search = currentSearch();
  const kept = [...search].filter(([name]) => !NOT_OF_A_WATCH.includes(name));
  const draft = {
    name: search.get("q") ?? best.title.slice(0, 60),
    search: { ...Object.fromEntries(kept), currency: best.total.currency },
    urls: search.getAll("url"),
    alert: { below: String(Number((comparedTotal(best) * 0.9).toPrecision(2))), back_in_stock: true },
  };
  return link("a.button.needs-store", `#watches/new/${encodeURIComponent(JSON.stringify(draft))}`, "Watch");
}

/** @param {string} label @param {string} name @param {unknown} value @param {Partial<HTMLInputElement>} more */
const field = (label, name, value, more = {}) =>
  element("label", label, Object.assign(element("input"), { name, value: value ?? "", ...more }));

/** @param {string} label @param {string} name @param {string} value @param {boolean} checked */
const tick = (label, name, value, checked) =>
  element("label.tick", Object.assign(element("input"), { type: "checkbox", name, value, checked }), label);

/** @param {number} chosen */
function intervalField(chosen) {
  const options = [...new Set([...INTERVALS.keys(), chosen])]
    .sort((a, b) => a - b)
    .map((each) => new Option(INTERVALS.get(each) ?? `${each} seconds`, String(each), false, each === chosen));
  return element("label", "Check every", Object.assign(element("select", ...options), { name: "every_s" }));
}

/** @param {FormData} data @param {Partial<Watch>} watch @returns {Partial<Definition>} */
function definitionIn(data, watch) {
  const text = (/** @type {string} */ name) => String(data.get(name) ?? "").trim();
  const search = { ...watch.search, q: text("q") };
  return {
    name: text("name"),
    search: Object.fromEntries(Object.entries(search).filter(([, value]) => value !== "")),
    urls: text("urls").split(/\s+/).filter(Boolean),
    every_s: Number(text("every_s")),
    channels: data.getAll("channels").map(String),
    alert: {
      below: text("below") || null,
      drop_percent: Number(text("drop_percent")) || null,
      lowest_in_days: Number(text("lowest_in_days")) || null,
      back_in_stock: data.has("back_in_stock"),
    },
  };
}

/** A watch without an ID is a draft. @param {Partial<Watch>} watch @param {Channel[]} channels */
export function watchForm(watch, channels) {
  const { id, search = {}, alert = {} } = watch;
  const currency = watch.currency ?? search.currency;
  const narrowing = Object.entries(search).filter(([name]) => name !== "q");
  const failure = Object.assign(element("p.bad.notice"), { role: "alert" });
  const amountField = { type: "number", min: "0", step: "any" };
  const form = element(
    "form.card.watch-form",
    element("h1", id ? "Edit the watch" : "Watch a price"),
    element(
      "div.columns",
      field("Product", "q", search.q, { placeholder: "Product, model or barcode" }),
      field("Name", "name", watch.name, { placeholder: "By default the product" }),
      field("Product pages", "urls", watch.urls?.join(" "), { placeholder: "Addresses, if any" }),
      intervalField(watch.every_s ?? 21_600),
    ),
    narrowing.length > 0 && element("p.tags", ...narrowing.map((pair) => element("span.tag", pair.join(": ")))),
    element(
      "fieldset.columns",
      element("legend", "Alert me when the delivered price"),
      field(`Is under${currency ? ` (${currency})` : ""}`, "below", alert.below, amountField),
      field("Drops by (%)", "drop_percent", alert.drop_percent, { ...amountField, max: "99" }),
      field("Is the lowest in (days)", "lowest_in_days", alert.lowest_in_days, { type: "number", min: "1" }),
      tick("Is back in stock", "back_in_stock", "true", alert.back_in_stock ?? false),
    ),
    element(
      "fieldset.columns",
      element("legend", "Send alerts to"),
      ...channels.map(({ name }) =>
        tick(name, "channels", name, watch.channels?.includes(name) ?? channels.length === 1),
      ),
      channels.length === 0 && element("p.soft", "The settings have no channels, so alerts show only on this page."),
    ),
    failure,
    element(
      "div.buttons",
      element("button", id ? "Save" : "Start watching"),
      button("button.quiet", "Cancel", () => history.back()),
    ),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    try {
      const definition = definitionIn(new FormData(/** @type {HTMLFormElement} */ (form)), watch);
      const saved = await (id ? send("PATCH", `watches/${id}`, definition) : send("POST", "watches", definition));
      location.replace(`#watches/${saved.id}`);
    } catch (error) {
      failure.textContent = sentence(/** @type {Error} */ (error).message);
    }
    form.ariaBusy = null;
  };
  return form;
}
