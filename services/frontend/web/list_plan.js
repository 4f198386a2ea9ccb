// A priced list's total, what it saves, and its orders.
import { add, negate } from "./decimal.js";
import { button, element } from "./dom.js";
import { downloadOrder } from "./list_files.js";
import { itemRow } from "./list_lines.js";
import { age, amount, count, say } from "./wording.js";

/** @typedef {import("./basket_api.js").Basket} Basket */
/** @typedef {import("./api.js").Money} Money */

/** How much more than the plan this costs, with what is assumed on both sides. @param {Basket} basket @param {Money} total @param {Money} [assumed] */
function extraOver(basket, total, assumed) {
  const own = add(basket.total.amount, basket.assumed?.amount ?? "0");
  return add(total.amount, assumed?.amount ?? "0", negate(own));
}

/** @param {Basket} basket */
function proofText(basket) {
  if (basket.proven) return "No cheaper plan exists among these offers.";
  if (!basket.lower_bound) return "It is the cheapest plan that was found.";
  const gap = { ...basket.total, amount: negate(extraOver(basket, basket.lower_bound)) };
  return `No plan saves more than a further ${amount(gap)}.`;
}

/** @param {Basket} basket @param {number} unbought */
function comparisons(basket, unbought) {
  const { cheapest_each, cheapest_each_assumed, single } = basket.compared;
  /** @param {string} name @param {Money} total @param {Money | undefined} assumed @param {number} lacking */
  const row = (name, total, assumed, lacking) => {
    const extra = extraOver(basket, total, assumed);
    const saving = Number(extra) > 0 && element("span.tag.good", `you save ${amount({ ...total, amount: extra })}`);
    const verdict = lacking > 0 ? element("span.tag", `lacks ${count(lacking, "line")}`) : saving;
    return element("li", element("span", name), verdict, element("span.goods", amount(total)));
  };
  const rows = single.map((each) =>
    row(`Only ${each.retailer}`, each.total, each.assumed, each.missing.length - unbought),
  );
  return [
    element(
      "ul.compared",
      cheapest_each && row("The cheapest offer for each line", cheapest_each, cheapest_each_assumed, 0),
      ...rows.slice(0, 3),
    ),
    rows.length > 3 &&
      element("details", element("summary", "Other retailers alone"), element("ul.compared", ...rows.slice(3))),
  ];
}

/** @param {Basket} basket @param {string} pricedAt @param {() => void} saveList */
export function summaryCard(basket, pricedAt, saveList) {
  const { lines, orders, retailers } = basket;
  const bought = lines.filter(({ status }) => status === "priced").length;
  const failures = retailers
    .filter(({ answered, asked }) => answered < asked)
    .map(({ name, answered, asked, detail }) => `${name} answered ${answered} of ${asked} searches: ${detail}.`);
  return element(
    "section.card.plan",
    element(
      "h2.soft",
      `${bought} of ${count(lines.length, "line")} in ${count(orders.length, "order")}, priced ${age(pricedAt)}`,
    ),
    element("p.total", amount(basket.total)),
    basket.assumed && element("p", `Shipping or tax that is not stated may add about ${amount(basket.assumed)}.`),
    orders.length > 0 && element("p.soft", proofText(basket)),
    ...[...failures, basket.detail].map((text) => text && element("p.notice.warn", text)),
    ...(orders.length > 0 ? comparisons(basket, lines.length - bought) : []),
    button("button.quiet", "Download the list", saveList),
  );
}

/** @param {import("./basket_api.js").Order} order @param {Basket} basket @param {import("./list_lines.js").Decide} decide */
export function orderCard(order, basket, decide) {
  /** @param {string} name @param {string} value */
  const term = (name, value) => element("div", element("dt", name), element("dd", value));
  /** @param {Money | undefined} assumed */
  const unstated = (assumed) => (assumed ? `not stated, perhaps ${amount(assumed)}` : "not stated");
  const save = button("button.quiet", "Download the order", () => downloadOrder(order, basket.list.lines));
  save.dataset.key = save.ariaLabel = `Download the order for ${order.retailer}`;
  const caveats = order.caveats.filter((caveat) => caveat !== "shipping_unknown");
  return element(
    "section.card.order",
    element("h2", element("span", order.retailer), element("span", amount(order.total))),
    element("ul", ...order.items.map((item) => itemRow(item, basket, decide))),
    element(
      "dl",
      term("Goods", amount(order.goods)),
      order.tax && term("Tax", amount(order.tax)),
      order.assumed_tax && term("Tax", unstated(order.assumed_tax)),
      term("Shipping", order.shipping ? amount(order.shipping) : unstated(order.assumed_shipping)),
    ),
    order.to_free_shipping && element("p.soft", `With ${amount(order.to_free_shipping)} more, it ships free.`),
    element("div.actions", save, ...caveats.map((caveat) => element("span.tag.warn", say(caveat)))),
  );
}
