#include "common/domain/matching/fingerprint.h"

#include <cmath>

#include "common/domain/offer/gtin.h"
#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"

namespace pb::matching {
namespace {

using Set = std::bitset<256>;

// Two bits for each member make it unlikely that two members look alike.
void insert(Set& set, std::uint64_t hash) { set.set(hash & 0xFFU).set((hash >> 8U) & 0xFFU); }

bool is_subset(const Set& part, const Set& whole) { return (part & ~whole).none(); }
bool conflict(const Set& a, const Set& b) { return !is_subset(a, b) && !is_subset(b, a); }
bool differ(std::uint64_t a, std::uint64_t b) { return a != 0 && b != 0 && a != b; }
std::uint64_t hash_if_any(std::string_view text) { return text.empty() ? 0 : stable_hash(text); }

}  // namespace

Fingerprint::Fingerprint(const Offer& offer, const Title& title)
    : gtin_(offer.identifier_ambiguous ? 0 : hash_if_any(gtin_key(offer.gtin))),
      mpn_(hash_if_any(title.mpn)),
      brand_(hash_if_any(std::string_view(title.brand).substr(0, 3))) {
  for (std::size_t first = 0; first < title.own_tokens; first = title.tokens.word_end(first) + 1) {
    const std::size_t last = title.tokens.word_end(first);
    const Role role = title.role(first);
    if (!title.is_telling(last) || role == Role::kMeasure || title.clause(first) == Clause::kWith) continue;
    const std::uint64_t hash = stable_hash(title.tokens.text(first, last));
    if (role == Role::kColour || role == Role::kSize) {
      insert(colours_, title.meanings[first].sense * std::uint64_t{0x9E37});
      continue;
    }
    insert(words_, hash);
    if (role == Role::kVariant) insert(variants_, hash);
    if (title.is_model(first) || title.is_model(last)) insert(models_, hash);
  }
  for (const Measure& measure : title.measures) {
    insert(measures_, stable_hash(cat(measure.dimension, '/', std::llround(std::min(measure.value, 1e12) * 100))));
  }
}

bool Fingerprint::comparable(const Fingerprint& other) const {
  if (gtin_ != 0 && other.gtin_ != 0) return gtin_ == other.gtin_;
  return !conflict(measures_, other.measures_);
}

bool Fingerprint::same_product(const Fingerprint& other) const {
  if (gtin_ != 0 && other.gtin_ != 0) return gtin_ == other.gtin_;
  if (differ(brand_, other.brand_)) return false;
  if (mpn_ != 0 && mpn_ == other.mpn_) return true;
  if (variants_ != other.variants_ || conflict(models_, other.models_) || conflict(measures_, other.measures_) ||
      conflict(colours_, other.colours_)) {
    return false;
  }
  if (words_ == other.words_) return true;
  if (differ(mpn_, other.mpn_) || models_.any() != other.models_.any()) return false;
  const std::size_t shared = (words_ & other.words_).count();
  if (models_.any()) return 2 * shared >= std::min(words_.count(), other.words_.count());
  return 4 * shared >= 3 * (words_ | other.words_).count();
}

}  // namespace pb::matching
