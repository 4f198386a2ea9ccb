#include "common/domain/ranking/assumptions.h"

#include <map>
#include <stdexcept>
#include <unordered_map>

#include "common/infra/base/embedded_file.h"
#include "common/infra/base/text.h"

namespace pb {
std::span<const EmbeddedFile> ranking_data();
}  // namespace pb

namespace pb::ranking {

Decimal usual_parcel(Currency currency, const Rates& rates) {
  static const auto by_code = [] {
    std::map<std::string_view, Decimal> table;
    for (const std::string_view row : split_any(find_embedded(ranking_data(), "usual-parcel.txt").value(), "\n")) {
      if (!row.starts_with('#')) table[row.substr(0, 3)] = Decimal::parse(row.substr(4)).value();
    }
    return table;
  }();
  if (const auto listed = by_code.find(currency.code()); listed != by_code.end()) return listed->second;
  return rates.conversion(kEuro, currency).value_or(Conversion{}).apply(by_code.at(kEuro.code()), currency.digits());
}

namespace {

// The shipping charges above zero that some offers state.
class Charges {
 public:
  void add(const Decimal& charge) {
    if (charge.is_positive()) charges_.push_back(charge);
  }

  // Zero if there are none. No more may be added afterwards.
  const Decimal& median(int decimals) {
    if (charges_.empty()) return median_;
    std::ranges::sort(charges_);
    median_ = (charges_[(charges_.size() - 1) / 2] + charges_[charges_.size() / 2]).divided_by(Decimal(2), decimals);
    charges_.clear();
    return median_;
  }

 private:
  std::vector<Decimal> charges_;
  Decimal median_;
};

// Amounts so large that they cannot be added up are not believed.
template <typename Work>
void for_each_costed(std::span<Entry> entries, const Work& work) {
  for (Entry& entry : entries) {
    try {
      if (entry.total && entry.cost) work(entry, entry.cost->order);
    } catch (const std::overflow_error&) {
      entry.set_aside(Reason::kSuspectPrice);
    }
  }
}

void assume_shipping(std::span<Entry> entries, Currency currency, const Rates& rates, bool one_product) {
  const int digits = currency.digits();
  Charges of_all;
  std::unordered_map<std::size_t, Charges> by_product;
  bool any_stated = false;
  for_each_costed(entries, [&](const Entry& entry, const Order& order) {
    if (!entry.match.is_same_product()) return;
    any_stated = any_stated || order.shipping || order.least_assumed_shipping.is_positive();
    if (!order.shipping || entry.reason == Reason::kSuspectPrice) return;
    const Decimal charge = entry.converted(*order.shipping, digits);
    of_all.add(charge);
    if (!one_product) by_product[entry.product].add(charge);
  });
  if (!any_stated) return;
  const Decimal parcel = usual_parcel(currency, rates);
  for_each_costed(entries, [&](Entry& entry, const Order& order) {
    if (order.shipping || entry.match.verdict > matching::Verdict::kUncertain) return;
    const auto own = by_product.find(entry.product);
    const Decimal assumed = std::max({(own == by_product.end() ? of_all : own->second).median(digits), parcel,
                                      entry.converted(order.least_assumed_shipping, digits)});
    entry.ranked_total = entry.ranked_total + assumed;
    entry.assumed_shipping = assumed;
  });
}

// The highest rates of tax that two different retailers state, so that each retailer can be given the others' highest.
class HighestTax {
 public:
  void add(const JudgedReply* source, const std::optional<Decimal>& percent) {
    if (percent > highest_) {
      if (source != highest_source_) runner_up_ = highest_;
      highest_ = percent;
      highest_source_ = source;
    } else if (source != highest_source_) {
      runner_up_ = std::max(runner_up_, percent);
    }
  }

  Decimal apart_from(const JudgedReply* source) const {
    return (source == highest_source_ ? runner_up_ : highest_).value_or(kUsualTaxPercent);
  }

 private:
  const JudgedReply* highest_source_ = nullptr;
  std::optional<Decimal> highest_;
  std::optional<Decimal> runner_up_;
};

void assume_tax(std::span<Entry> entries, Currency currency) {
  if (std::ranges::none_of(entries, [](const Entry& entry) { return entry.has(Caveat::kTaxUnknown); })) return;
  HighestTax highest;
  for (const Entry& entry : entries) {
    if (entry.match.is_same_product())
      highest.add(entry.source, TaxRule(*entry.offer, entry.source->reply.terms).percent);
  }
  for_each_costed(entries, [&](Entry& entry, const Order& order) {
    if (order.of_unknown_tax.is_zero()) return;
    const Decimal tax = (order.of_unknown_tax * highest.apart_from(entry.source)).shifted(2);
    entry.ranked_total = entry.ranked_total + entry.converted(tax, currency.digits() + 6);
    entry.assumed_tax = entry.converted(tax, currency.digits());
  });
}

}  // namespace

void add_assumptions(std::span<Entry> entries, Currency currency, const CostBasis& basis, bool one_product) {
  assume_shipping(entries, currency, *basis.rates, one_product);
  // In a net comparison, a gross price that stands as written is too high already.
  if (!basis.net) assume_tax(entries, currency);
}

}  // namespace pb::ranking
