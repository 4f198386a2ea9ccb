#include "common/domain/offer/derived_ids.h"

#include <algorithm>
#include <numeric>

#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"

namespace pb {
namespace {

// Mixes hashes without building a string, since this runs for every row.
class Mix {
 public:
  Mix& add(std::uint64_t number) {
    value_ = (value_ ^ number ^ (value_ >> 29U)) * 0x9e3779b97f4a7c15U + 1;
    return *this;
  }
  Mix& add(std::string_view text) { return add(text.empty() ? 0 : stable_hash(text)); }
  Mix& add(std::optional<std::int64_t> number) { return add(static_cast<std::uint64_t>(number.value_or(-1))); }
  Mix& add(const Decimal& amount) { return add(amount.is_zero() ? std::string() : amount.to_string()); }
  std::uint32_t value() const { return static_cast<std::uint32_t>(value_ >> 32U); }

 private:
  std::uint64_t value_ = 0;
};

// What seldom changes from one copy of a list to the next. It comes before the price, so that two sizes keep their ids
// even when their prices cross.
std::uint32_t lasting_details(const Offer& offer) {
  Mix mix;
  mix.add(offer.contents).add(offer.category).add(offer.image).add(offer.gtin).add(offer.mpn).add(offer.brand);
  mix.add(offer.currency.code()).add(offer.pack_size).add(std::optional(offer.min_order));
  mix.add(kConditionNames[offer.condition.value_or(Condition::kNew)]);
  // A link's query may name a variant. Its tracking may differ in each copy.
  const std::size_t query = offer.url.find('?');
  if (query == std::string::npos) return mix.value();
  for (const std::string_view parameter : split_any(std::string_view(offer.url).substr(query + 1), "&")) {
    const std::string name = to_lower(parameter.substr(0, parameter.find('=')));
    if (is_one_of(name, {"id", "p", "pid", "sku", "variant", "product_id", "size", "color"})) mix.add(parameter);
  }
  return mix.value();
}

std::uint32_t changing_details(const Offer& offer) {
  Mix mix;
  mix.add(offer.url).add(offer.stock).add(kAvailabilityNames[offer.availability]).add(offer.order_fee);
  mix.add(offer.price.value_or(Decimal())).add(offer.sale ? offer.sale->price : Decimal());
  for (const PriceBreak& step : offer.breaks) mix.add(step.price);
  for (const ShippingRate& rate : offer.shipping) mix.add(rate.country).add(rate.cost ? rate.cost->amount : Decimal());
  return mix.value();
}

}  // namespace

std::string DerivedIds::id_of(std::uint64_t name, std::size_t place) const {
  return place == 0 ? to_hex(name) : cat(to_hex(name), separator_, place + 1);
}

void DerivedIds::assign(Offer& offer, std::uint64_t name) {
  const Rank rank{lasting_details(offer), static_cast<float>(offer.price.value_or(Decimal()).approximate()),
                  changing_details(offer)};
  const auto [first, is_new] = first_.try_emplace(name, rank);
  if (is_new) {
    offer.id = id_of(name, 0);
    return;
  }
  std::vector<Rank>& ranks = shared_.try_emplace(name, 1, first->second).first->second;
  offer.id = id_of(name, ranks.size());
  ranks.push_back(rank);
}

IdCorrections DerivedIds::corrections() const {
  IdCorrections corrections;
  for (const auto& shared : shared_) {
    std::vector<std::size_t> arrivals(shared.second.size());
    std::iota(arrivals.begin(), arrivals.end(), 0);
    std::ranges::stable_sort(arrivals, std::less{}, [&](std::size_t arrival) { return shared.second[arrival]; });
    for (std::size_t place = 0; place < arrivals.size(); ++place) {
      if (arrivals[place] != place)
        corrections.emplace(id_of(shared.first, arrivals[place]), id_of(shared.first, place));
    }
  }
  return corrections;
}

void correct_ids(const IdCorrections& corrections, std::vector<Offer>& offers) {
  if (corrections.empty()) return;
  for (Offer& offer : offers) {
    if (const auto found = corrections.find(offer.id); found != corrections.end()) offer.id = found->second;
  }
}

}  // namespace pb
