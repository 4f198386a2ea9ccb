// The address holds the search, so that every view can be bookmarked and Back undoes every step.

/** What describes the buyer and how to ask. It stays when a product is chosen. */
const BUYER = ["quantity", "country", "currency", "prices", "condition"];
const ASKING = ["retailers", "exclude_caveats", "deadline_ms", "max_age_s", "limit"];
const IDENTIFIERS = ["gtin", "mpn", "url", "brand", "contents", "exact"];
export const FILTERS = ["exclude", "brands", "category", "min_total", "max_total"];
/** What belongs to the words of one search, and would spoil the next. */
export const OF_THE_QUERY = [...IDENTIFIERS, ...FILTERS, "measure"];
const KNOWN = ["q", ...BUYER, ...ASKING, ...OF_THE_QUERY, "sort", "offset"];

// It fills rows of two, three or four cards.
const PAGE_SIZE = 24;

/** @param {string[]} names */
const keep = (names) =>
  new URLSearchParams([...new URLSearchParams(location.search)].filter(([name]) => names.includes(name)));

export const currentSearch = () => keep(KNOWN);

export const pageSize = () => Number(currentSearch().get("limit")) || PAGE_SIZE;

/** What the search asks for, or null if it names nothing. @param {URLSearchParams} search */
export const subjectOf = (search) =>
  search.get("q") || search.get("gtin") || search.get("mpn") || search.get("url") || search.get("category");

/**
 * The current search from its first page, with some parameters set. An empty value removes one.
 * @param {Record<string, string>} changes
 */
export function changedSearch(changes) {
  const search = currentSearch();
  search.delete("offset");
  for (const [name, value] of Object.entries(changes)) {
    if (value) search.set(name, value);
    else search.delete(name);
  }
  return search;
}

/** The search for one product, for the same buyer. @param {Record<string, string>} handle */
export const productSearch = (handle) =>
  new URLSearchParams({ ...handle, ...Object.fromEntries(keep([...BUYER, ...ASKING])) });

/**
 * Shows a search. If it is the current one, that asks again.
 * @param {URLSearchParams} search
 * @param {{cameFrom: string} | null} state
 */
export function go(search, state = null) {
  if (location.search !== `?${search}` || location.hash) history.pushState(state, "", `?${search}`);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @param {Record<string, string>} changes */
export const change = (changes) => go(changedSearch(changes));

export const askAgain = () => go(new URLSearchParams(location.search));
