// The search form. It shows every parameter of the address, and remembers a person's country, currency and tax.
import { currentSearch, go, OF_THE_QUERY, subjectOf } from "./address.js";
import { button, element, fill, find } from "./dom.js";
import { countryName } from "./wording.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

const REMEMBERED = ["country", "currency", "prices"];
const STORAGE_PREFIX = "pricebuster-";
// Unicode has names for these, but they are no countries.
const NOT_COUNTRIES = ["AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "ZZ"];

const form = /** @type {HTMLFormElement} */ (find("#search-form"));
const fields = /** @type {Field[]} */ ([...form.querySelectorAll("[name]")]);
/** @param {string} name */
const field = (name) => /** @type {Field} */ (form.elements.namedItem(name));
/** @param {string} name */
const optionsOf = (name) => [.../** @type {HTMLSelectElement} */ (field(name)).options];

function countryOptions() {
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  return letters
    .flatMap((first) => letters.map((second) => first + second))
    .filter((code) => countryName(code) !== code && new Intl.Locale(`und-${code}`).region === code)
    .filter((code) => !NOT_COUNTRIES.includes(code))
    .map((code) => new Option(countryName(code), code))
    .sort((a, b) => a.text.localeCompare(b.text));
}

/** A list gains the value if it lacks it, so that it never hides what is asked. @param {Field} target @param {string} value */
function setValue(target, value) {
  if (target instanceof HTMLSelectElement) {
    const option = optionsOf(target.name).find((each) => each.value.toLowerCase() === value.toLowerCase());
    if (!option) target.add(new Option(value));
    target.value = option?.value ?? value;
  } else {
    target.value = value;
  }
}

/** @param {Field} source */
function chipOf(source) {
  const label = source.closest("label")?.firstChild?.textContent?.trim();
  const value = source instanceof HTMLSelectElement ? source.selectedOptions[0].text : source.value;
  return button(source.closest("#options") ? "button.chip.narrow" : "button.chip", `${label}: ${value}`, () => {
    source.value = "";
    remember(source);
    submit();
  });
}

/** Each option that is set shows as a chip, also while its field is folded away. */
const showChips = () =>
  fill(find("#chips"), ...fields.filter((each) => each.value && each.closest("label")).map(chipOf));

/** @param {Field} source */
function remember({ name, value }) {
  if (REMEMBERED.includes(name)) localStorage.setItem(STORAGE_PREFIX + name, value.trim());
}

function submit() {
  const filled = fields.filter(({ value }) => value.trim());
  go(new URLSearchParams(filled.map(({ name, value }) => [name, value.trim()])));
}

/** Shows the address's search, which first gains the remembered options that it does not name itself. */
export function showSearchInForm() {
  const search = currentSearch();
  const own = REMEMBERED.filter((name) => !search.has(name) && localStorage.getItem(STORAGE_PREFIX + name));
  for (const name of own) search.set(name, String(localStorage.getItem(STORAGE_PREFIX + name)));
  if (own.length > 0 && subjectOf(search)) history.replaceState(history.state, "", `?${search}`);
  for (const each of fields) setValue(each, search.get(each.name) ?? "");
  showChips();
  showDefaults();
  if (!subjectOf(search)) field("q").focus();
}

/** Says in each unset field what the server chose for it. @param {import("./api.js").Result} [result] */
export function showDefaults(result) {
  /** @param {string} name @param {string | null | undefined} value @param {string} source */
  const show = (name, value, source = "default") => {
    const [unset, ...options] = optionsOf(name);
    const chosen = !currentSearch().get(name) && options.find((option) => option.value === value);
    unset.text = chosen ? `${chosen.text} (${source})` : "Default";
  };
  show("country", result?.country, result?.country_guessed ? "guessed" : "default");
  show("prices", result?.prices);
  show("condition", result?.condition, result?.condition === "new" ? "default" : "as typed");
  const currency = !currentSearch().get("currency") && result?.currency;
  field("currency").setAttribute("placeholder", currency ? `${currency} (default)` : "Default");
}

/** @param {boolean} open */
function unfold(open) {
  find("#filters").hidden = !open;
  find("#more").ariaExpanded = String(open);
}

export function openFilters() {
  unfold(true);
  field("exclude").focus();
}

find("#more").addEventListener("click", () => unfold(Boolean(find("#filters").hidden)));
// A field that is folded away could not show why it is refused.
form.addEventListener("invalid", () => unfold(true), true);

// New words start a new search, so what the address said of the old one goes, in plain sight.
field("q").addEventListener("input", () => {
  const search = currentSearch();
  if (!["q", "gtin", "mpn", "url"].some((name) => search.get(name))) return;
  for (const name of OF_THE_QUERY) if (field(name).value === search.get(name)) field(name).value = "";
  showChips();
});

form.addEventListener("change", ({ target }) => {
  const source = /** @type {Field} */ (target);
  if (source.checkValidity()) remember(source);
  const isUnchangedSearch = subjectOf(currentSearch()) && field("q").value === (currentSearch().get("q") ?? "");
  if (source instanceof HTMLSelectElement && isUnchangedSearch) form.requestSubmit();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  // On a phone the keyboard and the options would cover the result.
  if (matchMedia("(pointer: coarse)").matches) {
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    if (event.submitter) unfold(false);
  }
  submit();
});

field("country").append(...countryOptions());
fill(find("#currencies"), ...Intl.supportedValuesOf("currency").map((code) => element("option", code)));
