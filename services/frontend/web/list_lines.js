// The lines of a priced list: what is bought for each, and the offers among which the buyer can decide.
import { button, element, fill, linkOrText } from "./dom.js";
import { accepting, hasDecisions, pinnedTo, rejecting, undecided } from "./list_decisions.js";
import { labelOf } from "./list_files.js";
import { amount, count, perMeasure, say, sentence } from "./wording.js";

/** @typedef {import("./basket_api.js").Basket} Basket */
/** @typedef {import("./basket_api.js").Choice} Choice */
/** @typedef {import("./basket_api.js").ListLine} ListLine */
/** Changes a line and prices the list again. @typedef {(index: number, change: (line: ListLine) => ListLine) => void} Decide */

/** @type {Record<string, string>} */
const EXTRA_FOR = {
  pack: "More than asked for: it comes in packs",
  break: "More than asked for: that costs less in all",
  free_shipping: "More than asked for: that makes shipping free",
  minimum_order: "More than asked for: there is a minimum order",
};
/** @type {Record<string, string>} */
const STATUSES = {
  uncertain: "Which one do you mean?",
  not_found: "Not found",
  unavailable: "Cannot be bought",
  unanswered: "Not found, but a retailer did not answer",
};
const CANDIDATES_AT_FIRST = 4;

/** @param {Choice} choice */
const isUncertain = (choice) => choice.reason === "uncertain_match";

/** Its name tells it from the same button of other rows. @param {string} text @param {string} about @param {() => void} onclick */
function action(text, about, onclick) {
  const made = button("button.quiet.small", text, onclick);
  made.dataset.key = made.ariaLabel = `${text}: ${about}`;
  return made;
}

/** @param {ListLine} line */
const wantedText = (line) => `${line.ref ? `${line.ref}: ` : ""}${labelOf(line)}`;

/** @param {Choice} choice @param {...import("./dom.js").Child} actions */
function choiceRow(choice, ...actions) {
  const facts = [choice.retailer, choice.price && amount(choice.price), perMeasure(choice)];
  const obstacle = choice.contents_unknown ? "Contents not stated" : choice.reason && say(choice.reason);
  return element(
    "li.choice",
    element(
      "div",
      linkOrText(choice.url, choice.title),
      element("p.soft", facts.filter(Boolean).join(" · "), " ", obstacle && element("span.tag.warn", obstacle)),
    ),
    element("div.actions", ...actions),
  );
}

/** A disclosure whose rows are made when it is opened, as a long list has thousands. @param {string} text @param {string} about @param {() => HTMLElement[]} rows */
function disclosure(text, about, rows) {
  const summary = element("summary", text);
  summary.dataset.key = summary.ariaLabel = `${text}: ${about}`;
  const list = element("ul");
  const details = element("details", summary, list);
  details.addEventListener("toggle", () => fill(list, ...rows()), { once: true });
  return details;
}

/** @param {ListLine} line @param {number} index @param {Decide} decide */
const forgetButton = (line, index, decide) =>
  hasDecisions(line) && action("Forget my choices", wantedText(line), () => decide(index, undecided));

/** @param {Basket} basket @param {number} index @param {Decide} decide */
function swapRows(basket, index, decide) {
  const { choices, more_choices } = basket.lines[index];
  const all = [...choices.filter((each) => !isUncertain(each)), ...more_choices, ...choices.filter(isUncertain)];
  const rows = all.map((choice) => {
    const about = `${choice.title} at ${choice.retailer}`;
    if (choice.bought) {
      const reject = action("Not this", about, () => decide(index, (line) => rejecting(line, [choice])));
      return choiceRow(choice, element("span.tag.good", "In the plan"), reject);
    }
    const isUsable = !choice.contents_unknown && (!choice.reason || isUncertain(choice));
    return choiceRow(
      choice,
      isUsable && action("Use this", about, () => decide(index, (line) => pinnedTo(line, choice))),
    );
  });
  return rows;
}

/** @param {import("./basket_api.js").Item} item @param {Basket} basket @param {Decide} decide */
export function itemRow(item, basket, decide) {
  const line = basket.list.lines[item.line];
  return element(
    "li.item",
    element(
      "div",
      element("p", `${item.order_quantity.toLocaleString()} × `, linkOrText(item.url, item.title)),
      element("p.soft", `For ${wantedText(line)} · ${amount(item.price)} each`),
      item.extra_for && element("p", element("span.tag.warn", EXTRA_FOR[item.extra_for])),
    ),
    element("p.goods", amount(item.goods)),
    element(
      "div.swap",
      disclosure("Swap", wantedText(line), () => swapRows(basket, item.line, decide)),
      forgetButton(line, item.line, decide),
    ),
  );
}

/** @param {Basket} basket @param {number} index @param {Decide} decide */
function unboughtRow(basket, index, decide) {
  const { status, detail, choices } = basket.lines[index];
  const line = basket.list.lines[index];
  const candidates = choices.filter(isUncertain);
  /** @param {Choice} choice */
  const row = (choice) => {
    if (!isUncertain(choice)) return choiceRow(choice);
    const about = `${choice.title} at ${choice.retailer}`;
    return choiceRow(
      choice,
      !choice.contents_unknown && action("This one", about, () => decide(index, (each) => accepting(each, choice))),
      action("Not this", about, () => decide(index, (each) => rejecting(each, [choice]))),
    );
  };
  const rest = choices.slice(CANDIDATES_AT_FIRST);
  return element(
    "li.unbought",
    element(
      "h3",
      wantedText(line),
      " ",
      element(`span.tag.${status === "uncertain" ? "warn" : "bad"}`, STATUSES[status]),
    ),
    detail && element("p.soft", sentence(detail)),
    element("ul", ...choices.slice(0, CANDIDATES_AT_FIRST).map(row)),
    rest.length > 0 && disclosure(`${rest.length} more`, wantedText(line), () => rest.map(row)),
    element(
      "div.actions",
      candidates.length > 1 &&
        action("None of these", wantedText(line), () => decide(index, (each) => rejecting(each, candidates))),
      forgetButton(line, index, decide),
    ),
  );
}

/** Nothing if all lines are bought. Those that wait for a decision come first. @param {Basket} basket @param {Decide} decide */
export function unboughtCard(basket, decide) {
  const statusOf = (/** @type {number} */ index) => basket.lines[index].status;
  const unbought = [...basket.lines.keys()].filter((index) => statusOf(index) !== "priced");
  unbought.sort((a, b) => Number(statusOf(b) === "uncertain") - Number(statusOf(a) === "uncertain"));
  return (
    unbought.length > 0 &&
    element(
      "section.card.unbought-lines",
      element("h2", `${count(unbought.length, "line")} not bought`),
      element("ul", ...unbought.map((index) => unboughtRow(basket, index, decide))),
    )
  );
}

/** Nothing if every row became a line. @param {import("./basket_api.js").SkippedRow[]} skipped */
export function skippedCard(skipped) {
  const faults = skipped.filter(({ fault }) => fault).length;
  const rows = skipped.map(({ row, text, reason, fault }) =>
    element(
      "li",
      row ? `Row ${row}: ` : "",
      element("q", text),
      " ",
      element(`span.tag.${fault ? "bad" : ""}`, reason),
    ),
  );
  const heading = `${count(skipped.length, "row")} left out${faults > 0 ? `, ${faults} of them not understood` : ""}`;
  const card = element("details.card.skipped", element("summary", heading), element("ul", ...rows));
  return skipped.length > 0 && Object.assign(card, { open: faults > 0 });
}
