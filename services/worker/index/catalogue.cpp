#include "services/worker/index/catalogue.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "common/domain/matching/comparison.h"
#include "common/infra/base/limits.h"
#include "proto/reply_codec.h"
#include "services/worker/index/shortlist.h"

namespace pb::worker {
namespace {

constexpr std::size_t kBlockBytes = 256 * kKiB;
constexpr std::uint64_t kRowMask = 0xFFFFFFFF;

}  // namespace

std::string_view Catalogue::keep(std::string_view text) {
  if (blocks_.empty() || blocks_.back().size() + text.size() > blocks_.back().capacity()) {
    blocks_.emplace_back().reserve(std::max(kBlockBytes, text.size()));
  }
  std::string& block = blocks_.back();
  return std::string_view(block.append(text)).substr(block.size() - text.size());
}

void Catalogue::add(const Offer& offer) {
  const matching::Title title(lexicon_, offer.title, offer.brand, offer.mpn);
  TermList terms = terms_of(title);
  if (!offer.gtin.empty()) terms.push_back(barcodes_.emplace_back(barcode_term(offer.gtin)));
  for (const Term term : terms) pairs_.push_back(std::uint64_t{term} << 32U | rows_.size());
  rows_.push_back({.encoded = keep(wire::encode_offer(offer)),
                   .cost = static_cast<float>(rough_cost(offer)),
                   .condition = matching::condition_of(offer, title),
                   .can_be_bought = offer.can_be_bought(),
                   .is_accessory = matching::names_accessory(title)});
}

void Catalogue::seal() {
  std::vector<std::uint32_t> by_cost(rows_.size());
  std::iota(by_cost.begin(), by_cost.end(), 0);
  std::ranges::stable_sort(by_cost, {}, [&](std::uint32_t row) { return rows_[row].cost; });
  std::vector<std::uint32_t> new_number(rows_.size());
  std::vector<Row> ordered;
  ordered.reserve(rows_.size());
  for (const std::uint32_t row : by_cost) {
    new_number[row] = static_cast<std::uint32_t>(ordered.size());
    ordered.push_back(rows_[row]);
  }
  rows_ = std::move(ordered);

  for (std::uint64_t& pair : pairs_) pair = (pair & ~kRowMask) | new_number[pair & kRowMask];
  std::ranges::sort(pairs_);
  postings_.reserve(pairs_.size());
  for (const std::uint64_t pair : std::exchange(pairs_, {})) {
    if (const auto term = static_cast<Term>(pair >> 32U); terms_.empty() || terms_.back() != term) {
      terms_.push_back(term);
      starts_.push_back(static_cast<std::uint32_t>(postings_.size()));
    }
    postings_.push_back(static_cast<std::uint32_t>(pair & kRowMask));
  }
  starts_.push_back(static_cast<std::uint32_t>(postings_.size()));
  mark_ambiguous_barcodes();
}

void Catalogue::mark_ambiguous_barcodes() {
  TermList barcodes = std::exchange(barcodes_, {});
  std::ranges::sort(barcodes);
  for (auto at = barcodes.begin(); (at = std::adjacent_find(at, barcodes.end())) != barcodes.end();) {
    struct Group {
      Offer first;
      std::vector<std::uint32_t> rows;
      bool is_ambiguous = false;
    };
    std::map<std::string, Group> by_seller;
    for (const std::uint32_t row : rows_with(*at)) {
      const Offer offer = offer_at(row);
      Group& group = by_seller.try_emplace(offer.seller, Group{offer}).first->second;
      group.rows.push_back(row);
      group.is_ambiguous = group.is_ambiguous || misuse_barcode(group.first, offer, lexicon_);
    }
    for (const auto& [seller, group] : by_seller) {
      for (const std::uint32_t row : group.rows) rows_[row].identifier_ambiguous |= group.is_ambiguous;
    }
    at = std::upper_bound(at, barcodes.end(), *at);
  }
}

Offer Catalogue::offer_at(std::uint32_t row) const {
  Offer offer = std::move(*wire::decode_offer(rows_[row].encoded));
  offer.identifier_ambiguous = rows_[row].identifier_ambiguous;
  return offer;
}

std::span<const std::uint32_t> Catalogue::rows_with(Term term) const {
  const auto found = std::ranges::lower_bound(terms_, term);
  if (found == terms_.end() || *found != term) return {};
  const auto index = static_cast<std::size_t>(found - terms_.begin());
  return std::span(postings_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
}

}  // namespace pb::worker
