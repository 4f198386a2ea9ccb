#include "common/domain/ranking/products.h"

#include <unordered_map>

#include "common/domain/measure/contents.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::ranking {
namespace {

auto fitness_to_describe(const Entry& entry) {
  return std::tuple(!entry.judgement->fingerprint.has_barcode(), entry.judgement->pack_size, entry.offer->title.size(),
                    std::string_view(entry.offer->title), std::string_view(entry.source->retailer));
}

}  // namespace

std::vector<Product> products_of(const Ranking& ranking) {
  std::vector<Product> products(ranking.product_count);
  for (const Entry* entry : ranking.offers) {
    Product& product = products.at(entry->product - 1);
    if (product.offer_count++ == 0) product.first = product.lowest = product.described_by = entry;
    if (entry->ranked_total < product.lowest->ranked_total) product.lowest = entry;
    if (fitness_to_describe(*entry) < fitness_to_describe(*product.described_by)) product.described_by = entry;
    if (product.image.empty()) product.image = entry->offer->image;
  }
  return products;
}

std::vector<std::pair<std::string_view, std::string>> handle_of(const Product& product) {
  const Entry& entry = *product.described_by;
  const Offer& offer = *entry.offer;
  std::vector<std::pair<std::string_view, std::string>> handle;
  const auto add = [&](std::string_view name, const std::string& value) {
    if (!value.empty() && !name_key(value).empty()) handle.emplace_back(name, value);
  };
  add("q", offer.title);
  if (entry.judgement->fingerprint.has_barcode()) add("gtin", offer.gtin);
  add("brand", offer.brand);
  add("mpn", offer.mpn);
  if (entry.measure != nullptr && (!offer.contents.empty() || offer.pack_size) &&
      measure_of({.title = offer.title, .currency = offer.currency}) != *entry.measure)
    add("contents", cat(entry.measure->amount.to_string(), ' ', kMeasureUnitNames[entry.measure->unit]));
  if (const Condition condition = product.lowest->judgement->condition; condition != Condition::kNew)
    add("condition", std::string(condition == Condition::kUnknown ? "any" : kConditionNames[condition]));
  handle.emplace_back("exact", "true");
  return handle;
}

std::vector<std::pair<std::string_view, std::size_t>> count_by(const Ranking& ranking, std::string Offer::* field) {
  std::vector<std::pair<std::string_view, std::size_t>> counts;
  std::unordered_map<std::string, std::size_t> places;
  for (const Entry* entry : ranking.offers) {
    const std::string& value = entry->offer->*field;
    if (value.empty()) continue;
    const auto [place, is_new] = places.try_emplace(to_lower(value), counts.size());
    if (is_new) counts.emplace_back(value, 0);
    ++counts[place->second].second;
  }
  std::ranges::sort(
      counts, [](const auto& a, const auto& b) { return std::tie(b.second, a.first) < std::tie(a.second, b.first); });
  return counts;
}

}  // namespace pb::ranking
