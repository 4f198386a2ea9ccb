#include "common/domain/ranking/grouping.h"

#include <algorithm>
#include <unordered_map>

#include "common/domain/ranking/offer_filter.h"

namespace pb::ranking {
namespace {

// These bound the work for one offer. Past them, one product may be listed as two, but two are never joined.
constexpr std::size_t kGroupsPerKeyMax = 24;
constexpr std::size_t kMembersKeptMax = 8;

// An offer joins the first group all of whose members it agrees with, so a vague title cannot link two products.
class Groups {
 public:
  explicit Groups(std::size_t entries) { by_key_.reserve(2 * entries); }

  // Counts from 1.
  std::size_t number_of(const Entry& entry) {
    const auto keys = entry.judgement->fingerprint.keys();
    std::size_t group = groups_.size();
    for (const std::uint64_t key : keys) {
      if (key != 0 && group == groups_.size()) group = find(key, entry);
    }
    if (group == groups_.size()) groups_.emplace_back();
    if (groups_[group].size() < kMembersKeptMax) groups_[group].push_back(&entry);
    for (const std::uint64_t key : keys) {
      if (key == 0) continue;
      std::vector<std::size_t>& listed = by_key_[key];
      if (listed.size() < kGroupsPerKeyMax && std::ranges::find(listed, group) == listed.end()) listed.push_back(group);
    }
    return group + 1;
  }

 private:
  std::size_t find(std::uint64_t key, const Entry& entry) const {
    const auto agrees = [&](const Entry* member) {
      return member->match.is_same_product() == entry.match.is_same_product() &&
             same_product(member->judgement->fingerprint, member->measure, entry.judgement->fingerprint, entry.measure);
    };
    if (const auto listed = by_key_.find(key); listed != by_key_.end()) {
      for (const std::size_t group : listed->second) {
        if (std::ranges::all_of(groups_[group], agrees)) return group;
      }
    }
    return groups_.size();
  }

  std::vector<std::vector<const Entry*>> groups_;
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> by_key_;
};

// Offers that are alike in all that grouping looks at have equal signatures.
struct Signature {
  // Offers with a barcode found the groups.
  bool lacks_barcode = false;
  std::uint64_t digest = 0;
  bool is_match = false;
  double contents = 0;
  MeasureUnit unit = MeasureUnit::kKilogram;
  auto operator<=>(const Signature&) const = default;
};

Signature signature_of(const Entry& entry) {
  const matching::Fingerprint& fingerprint = entry.judgement->fingerprint;
  const Measure contents = entry.measure == nullptr ? Measure{} : *entry.measure;
  return {!fingerprint.has_barcode(), fingerprint.digest(), entry.match.is_same_product(),
          contents.amount.approximate(), contents.unit};
}

}  // namespace

bool same_product(const matching::Fingerprint& a, const Measure* a_contents, const matching::Fingerprint& b,
                  const Measure* b_contents) {
  if (a.has_barcode() && b.has_barcode()) return a.same_product(b);
  if (a_contents != nullptr && b_contents != nullptr && !same_contents(*a_contents, *b_contents)) return false;
  // What is sold by weight or volume comes in varieties that differ by one word, such as basil oil and garlic oil.
  const auto is_bulk = [](const Measure* contents) {
    return contents != nullptr && (contents->unit == MeasureUnit::kKilogram || contents->unit == MeasureUnit::kLitre);
  };
  return is_bulk(a_contents) == is_bulk(b_contents) && a.surely_same_product(b, !is_bulk(a_contents));
}

void group_products(std::span<Entry> entries, bool matches_are_one) {
  std::vector<std::pair<Signature, Entry*>> sorted;
  sorted.reserve(entries.size());
  for (Entry& entry : entries) {
    entry.product = 0;
    if (!matches_are_one || !entry.match.is_same_product()) sorted.emplace_back(signature_of(entry), &entry);
  }
  std::ranges::sort(sorted, {}, &std::pair<Signature, Entry*>::first);
  Groups groups(sorted.size());
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const bool repeats = i > 0 && sorted[i - 1].first == sorted[i].first;
    sorted[i].second->product = repeats ? sorted[i - 1].second->product : groups.number_of(*sorted[i].second);
  }
}

}  // namespace pb::ranking
