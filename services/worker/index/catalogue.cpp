#include "services/worker/index/catalogue.h"

#include <algorithm>
#include <map>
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
  statistics_.add(title);
  const std::int64_t pack_size = matching::pack_size_of(offer, title);
  const bool sale_is_dated = offer.sale && (offer.sale->from || offer.sale->until);
  rows_.push_back({.encoded = keep(wire::encode_offer(offer)),
                   .costs = rough_costs(offer, pack_size, !sale_is_dated),
                   .sale = sale_is_dated ? static_cast<std::uint32_t>(sales_.size()) : kNoSale,
                   .category = categories_.try_emplace(offer.category, categories_.size()).first->second,
                   .measure_price = RoughMeasurePrice(offer),
                   .tokens = static_cast<std::uint16_t>(title.own_tokens),
                   .condition = matching::condition_of(offer, title),
                   .can_be_bought = offer.can_be_bought(),
                   .is_accessory = matching::names_accessory(title)});
  if (!sale_is_dated) return;
  sales_.push_back({offer.sale->from.value_or(UtcTime::min()), offer.sale->until.value_or(UtcTime::max()),
                    rough_costs(offer, pack_size, true)});
}

void Catalogue::seal() {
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

const RoughCosts& Catalogue::costs_of(std::uint32_t row, UtcTime now) const {
  if (rows_[row].sale == kNoSale) return rows_[row].costs;
  const DatedSale& sale = sales_[rows_[row].sale];
  return sale.from <= now && now <= sale.until ? sale.costs : rows_[row].costs;
}

std::span<const std::uint32_t> Catalogue::rows_with(Term term) const {
  const auto found = std::ranges::lower_bound(terms_, term);
  if (found == terms_.end() || *found != term) return {};
  const auto index = static_cast<std::size_t>(found - terms_.begin());
  return std::span(postings_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
}

}  // namespace pb::worker
