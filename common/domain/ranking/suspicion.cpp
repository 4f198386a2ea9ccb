#include "common/domain/ranking/suspicion.h"

#include <algorithm>

namespace pb::ranking {
namespace {

constexpr double kShareOfUsualMin = 0.25;
// With one other retailer, either price may be the wrong one, so only a gross gap counts.
constexpr double kShareOfOnlyOtherMin = 0.02;

double lower_median(std::vector<double>& values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

Suspicion::Suspicion(std::span<const Entry> entries, bool one_product) : one_product_(one_product) {
  askings_.reserve(entries.size());
  for (const Entry& entry : entries) {
    if (!entry.total || !entry.match.is_same_product()) continue;
    askings_.push_back(asking(entry));
    dearest_per_unit_ = std::max(dearest_per_unit_, askings_.back().per_unit);
  }
}

Suspicion::Asking Suspicion::asking(const Entry& entry) {
  const Appraisal& appraisal = *entry.appraisal;
  const Cost& cost = appraisal.cost.value();
  const Conversion rate = entry.conversion.value_or(Conversion{});
  const double goods = cost.goods.approximate() * rate.to_per_euro.approximate() / rate.from_per_euro.approximate();
  return {&appraisal, goods / static_cast<double>(cost.order_quantity) / static_cast<double>(appraisal.pack_size),
          goods};
}

bool Suspicion::falls_on(const Entry& entry) const {
  const Asking own = asking(entry);
  if (own.per_unit >= kShareOfUsualMin * dearest_per_unit_) return false;
  const Appraisal& appraisal = *entry.appraisal;
  // The least that each other retailer asks.
  std::vector<double> per_unit;
  std::vector<double> per_order;
  const std::string* last_retailer = nullptr;
  for (const Asking& other : askings_) {
    const Appraisal& peer = *other.appraisal;
    if (peer.retailer == appraisal.retailer || peer.condition != appraisal.condition) continue;
    if (!(one_product_ ? peer.fingerprint.comparable(appraisal.fingerprint)
                       : peer.fingerprint.same_product(appraisal.fingerprint)))
      continue;
    if (last_retailer == nullptr || *last_retailer != peer.retailer) {
      per_unit.push_back(other.per_unit);
      per_order.push_back(other.per_order);
    }
    last_retailer = &peer.retailer;
    per_unit.back() = std::min(per_unit.back(), other.per_unit);
    per_order.back() = std::min(per_order.back(), other.per_order);
  }
  if (per_unit.empty()) return false;
  const double share = per_unit.size() == 1 ? kShareOfOnlyOtherMin : kShareOfUsualMin;
  // Bulk is honestly cheap per unit, and a single piece per order, so both must be low.
  return own.per_unit < share * lower_median(per_unit) && own.per_order < share * lower_median(per_order);
}

}  // namespace pb::ranking
