// The buyer's decisions on offers. They are kept in the list's lines, so they are saved and sent with it.

/** @typedef {import("./basket_api.js").ListLine} ListLine */
/** @typedef {import("./basket_api.js").OfferId} OfferId */

// As many as the server takes for a line.
const DECISIONS_MAX = 100;

/** @param {OfferId[] | undefined} offers @param {OfferId[]} removed */
const without = (offers = [], removed) =>
  offers.filter((kept) => !removed.some(({ retailer, id }) => kept.retailer === retailer && kept.id === id));

/** @param {OfferId[] | undefined} offers @param {OfferId[]} added */
const including = (offers, added) =>
  [...without(offers, added), ...added.map(({ retailer, id }) => ({ retailer, id }))].slice(-DECISIONS_MAX);

/** @param {ListLine} line @param {OfferId} offer @returns {ListLine} */
export const accepting = (line, offer) => ({
  ...line,
  accept: including(line.accept, [offer]),
  reject: without(line.reject, [offer]),
});

/** The line with just this offer allowed. @param {ListLine} line @param {OfferId} offer @returns {ListLine} */
export const pinnedTo = (line, offer) => ({ ...accepting({ ...line, accept: [] }, offer), only_accepted: true });

/** @param {ListLine} line @param {OfferId[]} offers @returns {ListLine} */
export function rejecting(line, offers) {
  const accept = without(line.accept, offers);
  const only_accepted = Boolean(line.only_accepted) && accept.length > 0;
  return { ...line, accept, reject: including(line.reject, offers), only_accepted };
}

/** @param {ListLine} line @returns {ListLine} */
export const undecided = (line) => ({ ...line, accept: [], reject: [], only_accepted: false });

/** @param {ListLine} line */
export const hasDecisions = ({ accept = [], reject = [] }) => accept.length + reject.length > 0;

/** @param {ListLine} line */
const productOf = ({ q, gtin, mpn, brand }) => JSON.stringify([q?.toLowerCase(), gtin, mpn, brand]);

/**
 * The lines of an edited list, with the decisions of earlier lines for the same products. Null if none has any.
 * @param {ListLine[]} lines
 * @param {ListLine[]} earlier
 */
export function withEarlierDecisions(lines, earlier) {
  const decided = new Map(earlier.filter(hasDecisions).map((line) => [productOf(line), line]));
  if (!lines.some((line) => decided.has(productOf(line)))) return null;
  return lines.map((line) => {
    const { accept, reject, only_accepted } = decided.get(productOf(line)) ?? line;
    return { ...line, accept, reject, only_accepted };
  });
}
