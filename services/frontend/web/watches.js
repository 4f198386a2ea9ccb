// The Watches view: "#watches" lists them, "#watches/ID" shows one, and "/new" or "/edit" lead to the form.
import { element, fill, find } from "./dom.js";
import { read, send } from "./watch_api.js";
import { showWatch } from "./watch_detail.js";
import { watchForm } from "./watch_form.js";
import { action, alertList, keepDrawing, link, standing, whenChanged } from "./watch_parts.js";
import { amount, count } from "./wording.js";

/** @import { Channel, Watch } from "./watch_api.js" */

const ROWS_MAX = 100;

/** @param {Watch} watch */
const watchRow = (watch) =>
  element(
    "li.row",
    element("div", link("a.name", `#watches/${watch.id}`, watch.name), standing(watch)),
    watch.best &&
      element("div.price", element("strong", amount(watch.best.total)), element("p.soft", watch.best.retailer)),
  );

/** @param {Channel} channel */
function channelRow({ name, kind }) {
  const outcome = Object.assign(element("span.soft"), { role: "status" });
  async function test() {
    fill(outcome);
    await send("POST", `channels/${name}/test`);
    fill(outcome, "The test was delivered.");
  }
  return element(
    "li.row",
    element("div", name, element("span.tag", kind), outcome),
    action("Test", test, `Test ${name}`),
  );
}

/** @param {HTMLElement} view @param {Channel[]} channels @param {AbortSignal} signal */
function showList(view, channels, signal) {
  const filter = /** @type {HTMLInputElement} */ (element("input"));
  Object.assign(filter, { type: "search", ariaLabel: "Find a watch", placeholder: "Find a watch" });
  const [list, news] = [element("div"), element("div")];
  /** @type {Watch[]} */
  let watches = [];
  /** @type {import("./watch_api.js").Alert[]} */
  let alerts = [];
  function draw() {
    const found = watches.filter(({ name }) => name.toLowerCase().includes(filter.value.toLowerCase()));
    filter.hidden = watches.length < 10;
    fill(
      list,
      element("ul.rows", ...found.slice(-ROWS_MAX).reverse().map(watchRow)),
      watches.length === 0 && element("p.soft", "Nothing is watched yet. Search for a product, and choose Watch."),
      found.length > ROWS_MAX &&
        element("p.soft", `These are the newest ${ROWS_MAX} of ${count(found.length, "result")}.`),
    );
    fill(news, alertList(alerts));
  }
  filter.oninput = draw;
  fill(
    view,
    element(
      "section.card",
      element("div.row", element("h1", "Watches"), filter, link("a.button", "#watches/new", "New watch")),
      list,
    ),
    element(
      "div.beside",
      news,
      element(
        "section.card",
        element("h2", "Channels"),
        element("ul.rows", ...channels.map(channelRow)),
        channels.length === 0 &&
          element("p.soft", "The settings have none. A table [channels.NAME] adds a webhook, ntfy, e-mail or Apprise."),
      ),
    ),
  );
  const drawIfChanged = whenChanged(draw);
  return keepDrawing(async () => {
    [{ watches }, { alerts }] = await Promise.all([read("watches", signal), read("alerts?limit=10", signal)]);
    drawIfChanged([watches, alerts]);
  }, signal);
}

/** @param {AbortSignal} signal */
export async function showWatches(signal) {
  const view = fill(find("#watches-view"));
  const [, id, more] = location.hash.split("/");
  if (id && id !== "new" && more !== "edit") return showWatch(view, id, signal);
  const { channels } = await read("channels", signal);
  if (!id) return showList(view, channels, signal);
  const watch = id === "new" ? JSON.parse(decodeURIComponent(more ?? "{}")) : await read(`watches/${id}`, signal);
  fill(view, watchForm(watch, channels));
  find("#watches-view input").focus();
}
