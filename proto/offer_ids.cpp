#include "proto/offer_ids.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "common/infra/base/check.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"

namespace pb::wire {
namespace {

// Room for the number within the limit of an id.
constexpr std::size_t kNumberedIdStemMax = kNameBytesMax - 16;

// It runs for every reply, so it allocates nothing.
bool may_repeat_an_id(const std::vector<Offer>& offers) {
  PB_CHECK(offers.size() <= kOffersPerReplyMax);
  std::array<std::size_t, kOffersPerReplyMax> hashes;  // NOLINT(*-member-init): only what is written is read.
  auto* const end = std::ranges::transform(offers, hashes.begin(), std::hash<std::string>(), &Offer::id).out;
  std::sort(hashes.begin(), end);
  return std::adjacent_find(hashes.begin(), end) != end;
}

}  // namespace

void number_repeated_ids(std::vector<Offer>& offers) {
  if (!may_repeat_an_id(offers)) return;
  std::vector<Offer*> by_price;
  by_price.reserve(offers.size());
  // For each id, the last number that was tried for it.
  std::map<std::string, std::size_t> numbers;
  for (Offer& offer : offers) {
    by_price.push_back(&offer);
    numbers[offer.id] = 0;
  }
  std::ranges::stable_sort(by_price, {},
                           [](const Offer* offer) { return std::tie(offer->price, offer->title, offer->seller); });
  for (Offer* offer : by_price) {
    std::size_t& number = numbers.at(offer->id);
    if (++number == 1) continue;
    const std::string stem(clip(offer->id, kNumberedIdStemMax));
    while (!numbers.try_emplace(offer->id = cat(stem, '#', number), 0).second) ++number;
  }
}

}  // namespace pb::wire
