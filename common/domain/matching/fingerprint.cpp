#include "common/domain/matching/fingerprint.h"

#include <cmath>

#include "common/domain/offer/gtin.h"
#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"

namespace pb::matching {
namespace {

using Set = std::bitset<256>;

constexpr std::size_t kWordsComparedMax = 40;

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
  read_all_words(title);
}

void Fingerprint::read_all_words(const Title& title) {
  std::array<std::uint64_t, kWordsComparedMax> seen{};
  std::size_t count = 0;
  for (std::size_t first = 0; first < title.tokens.size(); first = title.tokens.word_end(first) + 1) {
    const std::size_t last = title.tokens.word_end(first);
    std::string_view word = title.tokens.text(first, last);
    const bool is_own = first < title.own_tokens;
    // "With" and "without" tell products apart, although they say nothing alone.
    const bool counts = title.is_telling(last) || (!is_own && title.role(last) != Role::kFiller) ||
                        (title.role(last) == Role::kWith && word != "and");
    if (!counts || title.role(first) == Role::kMeasure || (!is_own && has_digit(word))) continue;
    if (word.size() > 3 && word.ends_with('s')) word.remove_suffix(1);
    const std::uint64_t hash = stable_hash(word);
    if (has(std::span(seen).first(count), hash)) continue;
    if (count < seen.size()) seen.at(count++) = hash;
    all_words_ += hash;
    const bool names_model = title.is_model(first) || title.is_model(last);
    const bool is_sure = is_letter(word.front()) || !title.codes.empty() || !title.measures.empty();
    if (names_model && is_sure && title.clause(first) == Clause::kMain && model_keys_[1] == 0)
      model_keys_.at(model_keys_[0] == 0 ? 0 : 1) = hash;
  }
}

std::uint64_t Fingerprint::digest() const {
  std::uint64_t digest = 0;
  const std::hash<Set> of_set;
  for (const std::uint64_t part : {gtin_, mpn_, brand_, all_words_, model_keys_[0], of_set(words_), of_set(measures_)})
    digest = (digest ^ part) * 0x100000001B3U + (digest >> 29U);
  return digest;
}

bool Fingerprint::surely_same_product(const Fingerprint& other, bool by_model) const {
  if (gtin_ != 0 && other.gtin_ != 0) return gtin_ == other.gtin_;
  if (differ(brand_, other.brand_)) return false;
  if (mpn_ != 0 && other.mpn_ != 0) return mpn_ == other.mpn_;
  if (by_model && model_keys_[0] != 0 && other.model_keys_[0] != 0 && same_product(other)) return true;
  return all_words_ == other.all_words_ && measures_.any() == other.measures_.any() &&
         !conflict(measures_, other.measures_);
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
