// The address holds the view and the search. Everything shown follows from it.
import { hasKey, KeyNeeded, pageSettings } from "./api.js";
import { showApi } from "./api_view.js";
import { element, fill, find } from "./dom.js";
import { askForKey } from "./key.js";
import { showList } from "./list.js";
import { watchRetailers } from "./retailers.js";
import { showSearch } from "./search.js";
import { showWatches } from "./watches.js";
import { sentence } from "./wording.js";

/**
 * The address "#name" or "#name/more" shows a view. index.html has its link, #name-link, and its section, #name-view.
 * Its function fills the section, and stops when the signal aborts. What it throws is shown above the section.
 * @type {Record<string, (signal: AbortSignal) => Promise<void>>}
 */
const VIEWS = {
  api: showApi,
  search: showSearch,
  list: showList,
  watches: showWatches,
  retailers: watchRetailers,
};

let current = new AbortController();

async function followAddress() {
  current.abort();
  const { signal } = (current = new AbortController());
  const [named] = location.hash.slice(1).split("/");
  const view = Object.hasOwn(VIEWS, named) ? named : "search";
  for (const name of Object.keys(VIEWS)) {
    find(`#${name}-view`).hidden = name !== view;
    find(`#${name}-link`).ariaCurrent = name === view ? "page" : null;
  }
  fill(find("#failure"));
  try {
    await VIEWS[view](signal);
  } catch (error) {
    if (signal.aborted) return;
    if (view !== "search") fill(find("#failure"), sentence(/** @type {Error} */ (error).message));
    if (error instanceof KeyNeeded) askForKey();
  }
}

addEventListener("popstate", followAddress);
followAddress();

// The page works without these, and a view says so itself if the server cannot be reached.
const { examples, needs_key, has_watches } = await pageSettings().catch(() => ({
  examples: [],
  needs_key: false,
  has_watches: true,
}));
document.body.classList.toggle("without-store", !has_watches);
fill(
  find("#examples"),
  ...examples.map((q) => Object.assign(element("a", q), { href: `?${new URLSearchParams({ q })}` })),
);
if (needs_key && !hasKey()) askForKey();
