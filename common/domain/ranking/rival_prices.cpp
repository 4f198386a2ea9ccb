#include "common/domain/ranking/rival_prices.h"

#include <algorithm>
#include <cmath>

namespace pb::ranking {
namespace {

constexpr double kShareOfUsualMin = 0.25;
// With one other retailer, either price may be the wrong one, so only a gross gap counts.
constexpr double kShareOfOnlyOtherMin = 0.02;
// A median of so many is as good as one of all.
constexpr std::size_t kRivalsMax = 16;
constexpr std::size_t kProductsPerRivalMax = 12;

std::size_t product_key(const Entry& entry) {
  return entry.product * kConditionNames.all.size() + static_cast<std::size_t>(entry.judgement->condition);
}

double lower_median(std::span<double> values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

RivalPrices::RivalPrices(std::span<const Entry> entries, bool one_product) {
  for (const Entry& entry : entries) {
    if (!entry.total || !entry.match.is_same_product() || entry.offer->price_guessed) continue;
    const Asking asking = asking_of(entry);
    dearest_per_piece_ = std::max(dearest_per_piece_, asking.per_piece);
    std::vector<Asking>& least = by_product_[product_key(entry)];
    if (least.empty() || least.back().entry->source != entry.source) least.push_back(asking);
    least.back().per_piece = std::min(least.back().per_piece, asking.per_piece);
    least.back().per_order = std::min(least.back().per_order, asking.per_order);
    if (!one_product) continue;
    auto& retailers = by_retailer_[entry.judgement->condition];
    if (retailers.empty() || retailers.back().front().entry->source != entry.source) retailers.emplace_back();
    retailers.back().push_back(asking);
  }
  for (auto& [condition, retailers] : by_retailer_) {
    for (std::vector<Asking>& askings : retailers) {
      std::ranges::sort(askings, {}, [](const Asking& each) { return std::pair(each.per_piece, each.entry->product); });
      askings.resize(std::min(askings.size(), kProductsPerRivalMax));
    }
  }
}

RivalPrices::Asking RivalPrices::asking_of(const Entry& entry) {
  const Line& line = entry.cost.value().line;
  const double goods = entry.roughly_converted(line.goods);
  return {&entry, goods / static_cast<double>(line.quantity) / static_cast<double>(entry.judgement->pack_size), goods};
}

RivalPrices::Usual RivalPrices::usual_for(const Entry& entry) const {
  std::array<const JudgedReply*, kRivalsMax> rivals{};
  std::array<double, kRivalsMax> per_piece{};
  std::array<double, kRivalsMax> per_order{};
  std::size_t count = 0;
  const auto add = [&](const Asking& asking) {
    const JudgedReply* rival = asking.entry->source;
    const auto at = static_cast<std::size_t>(std::ranges::find(rivals, rival) - rivals.begin());
    if (rival == entry.source) return;
    if (at < count) {
      per_piece.at(at) = std::min(per_piece.at(at), asking.per_piece);
      per_order.at(at) = std::min(per_order.at(at), asking.per_order);
    } else if (count < kRivalsMax) {
      std::tie(rivals.at(count), per_piece.at(count), per_order.at(count)) =
          std::tuple(rival, asking.per_piece, asking.per_order);
      ++count;
    }
  };
  const auto first_few = [](const auto& all) { return std::span(all).first(std::min(all.size(), kRivalsMax + 1)); };
  if (const auto same = by_product_.find(product_key(entry)); same != by_product_.end())
    std::ranges::for_each(first_few(same->second), add);
  if (const auto alike = by_retailer_.find(entry.judgement->condition); alike != by_retailer_.end()) {
    for (const std::vector<Asking>& askings : first_few(alike->second)) {
      for (const Asking& asking : askings) {
        if (asking.entry->judgement->fingerprint.comparable(entry.judgement->fingerprint)) add(asking);
      }
    }
  }
  if (count == 0) return {};
  return {count, lower_median(std::span(per_piece).first(count)), lower_median(std::span(per_order).first(count))};
}

bool RivalPrices::is_suspect(const Entry& entry) const {
  const Asking own = asking_of(entry);
  if (own.per_piece >= kShareOfUsualMin * dearest_per_piece_) return false;
  const Usual usual = usual_for(entry);
  const double share = usual.retailers == 1 ? kShareOfOnlyOtherMin : kShareOfUsualMin;
  // Bulk is honestly cheap per piece, and a single piece per order, so both must be low.
  return own.per_piece < share * usual.per_piece && own.per_order < share * usual.per_order;
}

bool RivalPrices::favour_a_thousandth(const Entry& entry) const {
  const Usual usual = usual_for(entry);
  return usual.retailers > 0 && asking_of(entry).per_piece > usual.per_piece * std::sqrt(1000.0);
}

}  // namespace pb::ranking
