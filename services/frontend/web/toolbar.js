// Sorting and the filters above a list, and its pages below.
import { change, currentSearch, pageSize } from "./address.js";
import { button, element, fill, find } from "./dom.js";
import { openFilters } from "./form.js";
import { UNITS } from "./wording.js";

/** @import { Result } from "./api.js" */

/** A list that sets a parameter. @param {string} name @param {string} label @param {string[][]} options text and value */
function chooser(name, label, options, chosen = currentSearch().get(name) ?? "") {
  const select = /** @type {HTMLSelectElement} */ (
    element("select", ...options.map(([text, value]) => new Option(text, value)))
  );
  if (!options.some(([, value]) => value === chosen)) select.add(new Option(chosen));
  select.dataset.key = name;
  return Object.assign(select, { ariaLabel: label, value: chosen, onchange: () => change({ [name]: select.value }) });
}

/** @param {string} name @param {string} all @param {Record<string, number>} counts */
function facet(name, all, counts) {
  const options = Object.entries(counts)
    .sort(([, a], [, b]) => b - a)
    // A comma would separate two brands.
    .map(([text, number]) => [`${text} (${number})`, name === "brands" ? text.replaceAll(",", "") : text]);
  return (options.length > 1 || currentSearch().has(name)) && chooser(name, all, [[all, ""], ...options]);
}

/** @param {Result} result */
function sorting({ sort, measure }) {
  if (!measure) return [];
  const byMeasure = sort === "measure_price";
  /** @param {string} text @param {boolean} isChosen @param {Record<string, string>} changes */
  const choice = (text, isChosen, changes) =>
    Object.assign(
      button("button", text, () => change(changes)),
      { ariaPressed: String(isChosen) },
    );
  const choices = element(
    "div.switch",
    choice("Lowest total", !byMeasure, { sort: "", measure: "" }),
    choice(`Price per ${UNITS[measure]}`, byMeasure, { sort: "measure_price" }),
  );
  const units = Object.entries(UNITS).map(([unit, name]) => [`Per ${name}`, unit]);
  return [
    Object.assign(choices, { role: "group", ariaLabel: "Sort by" }),
    byMeasure && chooser("measure", "Unit", units, measure),
  ];
}

/** @param {Result} result */
export function showToolbar(result) {
  const cameFrom = history.state?.cameFrom;
  const isMany = !result.one_product;
  const isNarrowed = ["category", "brands"].some((name) => currentSearch().has(name));
  // The offers of one product sort alike either way, unless their packs differ.
  const sizes = new Set(result.offers.map(({ measure }) => measure?.amount));
  fill(
    find("#toolbar"),
    cameFrom && button("button.quiet", `← All results for “${cameFrom}”`, () => history.back()),
    ...(isMany || sizes.size > 1 || result.sort === "measure_price" ? sorting(result) : []),
    (isMany || isNarrowed) && facet("category", "All categories", result.categories),
    (isMany || isNarrowed) && facet("brands", "All brands", result.brands),
    isMany && button("button.quiet", "More filters", openFilters),
  );
}

/** @param {Result} result */
export function showPages(result) {
  const { offset } = result;
  const all = result.one_product ? result.offer_count : result.product_count;
  const end = Math.min(offset + pageSize(), all);
  /** @param {string} text @param {number} to @param {boolean} disabled */
  function turn(text, to, disabled) {
    const onclick = () => {
      change({ offset: to > 0 ? String(to) : "" });
      find("#offers").scrollIntoView();
    };
    return Object.assign(button("button.quiet", text, onclick), { disabled });
  }
  const range = `${(offset + 1).toLocaleString()} to ${end.toLocaleString()} of ${all.toLocaleString()}`;
  const pager = [
    turn("Previous", Math.min(offset, all) - pageSize(), offset === 0),
    element("span.soft", offset < all ? range : "The list ends before this page."),
    turn("Next", end, end === all),
  ];
  fill(find("#pages"), ...(all > 0 && (offset > 0 || end < all) ? pager : []));
}
