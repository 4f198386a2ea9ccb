// The offers that were set aside, nearest to winning first. More are fetched on request, until all are shown.
import { changedSearch } from "./address.js";
import { search } from "./api.js";
import { button, element, fill, find, linkOrText } from "./dom.js";
import { costedRow, sellerOf, tagsOf } from "./offers.js";
import { choose } from "./products.js";
import { count, roughly, say, sentence } from "./wording.js";

/** @import { CostedOffer, Offer, Result } from "./api.js" */

const FETCHED_AT_ONCE = 100;

/** @param {Offer} offer @param {Result} result */
export function otherRow(offer, result) {
  const isUncertain = offer.reason === "uncertain_match";
  const doubt = (isUncertain || offer.reason === "different_product") && offer.match_detail;
  const description = element(
    "div",
    linkOrText(offer.url, offer.title),
    element("p.soft", sellerOf(offer), doubt && ` · ${doubt}`),
    tagsOf(offer, element(isUncertain ? "span.tag.warn" : "span.tag", say(offer.reason ?? "other"))),
    isUncertain && button("button.plain", "This is the one", () => choose({ q: offer.title, exact: "true" })),
  );
  if (offer.total) return costedRow(/** @type {CostedOffer} */ (offer), result, description);
  return element("li.offer", description, offer.price && element("p.price.amount", roughly(offer.price)));
}

/** @param {Result} result @param {AbortSignal} signal ends with the search */
export function showOthers(result, signal) {
  const section = /** @type {HTMLDetailsElement} */ (find("#others"));
  // The result's own list follows the page of the offers, so on a later page it lacks the nearest.
  const shown = result.offset === 0 ? [...result.others] : [];
  let all = result.other_count;

  function draw(failure = "") {
    const left = all - shown.length;
    fill(
      find("#others > div"),
      element("ul", ...shown.map((offer) => otherRow(offer, result))),
      failure && element("p.soft", failure),
      left > 0 &&
        element(
          "div.actions",
          button("button.quiet", "Show more", fetchMore),
          element("span.soft", `${left.toLocaleString()} left`),
        ),
    );
  }

  let isFetching = false;
  async function fetchMore() {
    if (isFetching) return;
    isFetching = true;
    try {
      const more = await search(
        changedSearch({ offset: String(shown.length), limit: String(FETCHED_AT_ONCE) }),
        signal,
      );
      shown.push(...more.others);
      all = more.other_count;
      draw();
    } catch (error) {
      if (!signal.aborted) draw(sentence(/** @type {Error} */ (error).message));
    }
    isFetching = false;
  }

  const uncertain = result.reasons.uncertain_match;
  section.hidden = all === 0;
  section.ontoggle = () => section.open && shown.length === 0 && fetchMore();
  fill(
    find("#others summary"),
    `${count(all, "offer")} set aside`,
    uncertain > 0 && element("span.soft.hint", ` · ${uncertain.toLocaleString()} of them may be what you want`),
  );
  draw();
}
