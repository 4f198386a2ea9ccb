#pragma once

#include <vector>

#include "common/domain/money/amounts.h"
#include "services/worker/page/price_tags.h"

// Reads each amount of a page with its label, in the same way for result cards and for product pages.
namespace pb::worker {

// The amount with a currency's sign in a text such as "4 payments of $25"; nothing unless there is exactly one.
std::optional<Amount> only_money_in(std::string_view folded, std::optional<Currency> currency);

// Sets each tag's role, tax and former mark from the words in and around it. The tags are in the page's order.
void read_labels(const Outline& page, const PriceContext& context, std::vector<PriceTag>& tags);

// Decides the labels that depend on a second amount, among the tags of one product. "Regular price" marks a former
// price only beside a lower one, and "Subscribe and save" marks a subscriber's price only beside a higher one.
void settle_labels(std::vector<PriceTag>& tags);

// Where `amount` is the price before tax, the price with tax that stands beside it.
std::optional<PriceTag> with_tax(const std::vector<PriceTag>& tags, const Decimal& amount);

}  // namespace pb::worker
