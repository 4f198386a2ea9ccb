#include "common/domain/matching/kind.h"

#include <algorithm>
#include <map>

#include "common/infra/base/text.h"

namespace pb::matching {
namespace {

// A word names a kind of thing if it ends the names of this share of the titles that have it.
constexpr double kEndingShareMin = 0.1;
// A trait is unusual if the commonest one is this many times as common.
constexpr std::size_t kOutlierRatio = 4;
// It is a brand if it starts this share of them.
constexpr double kBrandShareMin = 0.5;

class KindReader {
 public:
  KindReader(const Comparison& comparison, const WordStatistics* catalogue)
      : query_(comparison.query), offer_(comparison.offer), title_(offer_.title), catalogue_(catalogue) {}

  KindFit read() {
    if (!find_words_asked_for()) return KindFit::kNotAsked;
    const bool noun_leads = title_.noun_leads || (catalogue_ != nullptr && catalogue_->nouns_lead());
    return noun_leads ? read_noun_first() : read_noun_last();
  }

 private:
  // Fails for a query that names a model, and so needs no kind.
  bool find_words_asked_for() {
    const Title& query = query_.title;
    std::optional<std::size_t> noun;
    for (std::size_t at = 0; at < query.own_tokens && query.clause(at) == Clause::kMain; ++at) {
      if (query.is_model(at) && query.tokens[at].has_letter) return false;
      if (!query.may_name_a_kind(at) || query_.partner[at] >= title_.own_tokens) continue;
      if (noun) first_ = std::min(first_, query_.partner[*noun]);
      noun = at;
    }
    if (!noun) return false;
    // A brand may have the word too: "The Juice Company Orange Juice".
    for (std::size_t at = noun_ = query_.partner[*noun]; at < title_.own_tokens; ++at) {
      const bool repeats = offer_.partner[at] == *noun && title_.key(at) == title_.key(noun_);
      if (repeats && title_.clause(at) == Clause::kMain && first_ != SIZE_MAX) noun_ = at;
    }
    first_ = std::min(first_, noun_);
    is_food_ = query.role(*noun) == Role::kFood;
    is_plural_ = query.tokens.text(*noun).ends_with('s');
    is_kind_ = names_a_kind(query, *noun);
    is_generic_ = first_ > 0 || first_ == noun_ || names_a_kind(title_, 0);
    return true;
  }

  bool is_brand(const Title& title, std::size_t at) const {
    if (!title.brand.empty() && title.brand.starts_with(title.tokens.text(at))) return true;
    return catalogue_ != nullptr && catalogue_->of(title, at).leading_share() >= kBrandShareMin;
  }

  bool names_a_kind(const Title& title, std::size_t at) const {
    if (!title.may_name_a_kind(at)) return false;
    if (is_noun(title.role(at))) return true;
    return catalogue_ != nullptr && catalogue_->of(title, at).ending_share() >= kEndingShareMin && !is_brand(title, at);
  }

  // The word before it sets it apart from the thing: "Tuna in Olive Oil", "Mac n Cheese", "Cola Zero Sugar".
  bool follows_a_link(std::size_t at) const {
    // An "in" may stand further back: "Anchovies in Extra Virgin Olive Oil". That of "2 in 1" links nothing.
    for (std::size_t word = at; word > 2 && title_.continues_at(word); --word) {
      if (title_.tokens.text(word - 1) == "in" && title_.may_name_a_kind(word - 2)) return true;
    }
    return at > 1 && (title_.role(at - 1) == Role::kWith ||
                      is_one_of(title_.tokens.text(at - 1), {"in", "n", "zero", "low", "less", "reduced", "added"}));
  }

  // The word lists know "ice cream" as a thing of its own.
  bool ends_longer_name() const {
    return is_noun(title_.role(noun_)) && title_.meanings[noun_].continues_phrase && !offer_.shares(noun_ - 1);
  }

  KindFit read_noun_last() const {
    // A word that is not known as a kind may still describe one that is: "Quince Jelly" for "quince".
    if (!is_kind_) {
      const bool describes = first_ > 0 && title_.continues_at(noun_ + 1) && !offer_.shares(noun_ + 1) &&
                             title_.role(noun_ + 1) == Role::kFood;
      return describes ? KindFit::kQualified : KindFit::kNotAsked;
    }
    if (!is_generic_ && !is_food_) return KindFit::kNotAsked;
    if (is_generic_ && follows_a_link(first_)) return KindFit::kOther;
    if (is_generic_ && ends_longer_name()) return KindFit::kOther;
    // "Oat" before a size is more likely a drink than "oats".
    bool is_qualified = is_food_ && is_plural_ && !title_.tokens.text(noun_).ends_with('s');
    for (std::size_t at = noun_ + 1; !title_.ends_name(at); ++at) {
      if (title_.role(at) == Role::kMeasure || title_.role(at) == Role::kPack) break;
      if (offer_.shares(at) || !title_.may_name_a_kind(at)) continue;
      if (is_generic_ && names_a_kind(title_, at)) return KindFit::kOther;
      is_qualified = is_qualified || is_food_;
    }
    for (std::size_t at = 0; at < title_.own_tokens && is_generic_; ++at) {
      if (offer_.shares(at) || !names_a_kind(title_, at) || is_brand(title_, at)) continue;
      // Two words already narrow the kind down, and the statistics also take some adjectives for kinds.
      if (first_ != noun_ && title_.role(at) == Role::kNone && (at + 1 < first_ || at > noun_)) continue;
      is_qualified = is_qualified || is_food_ || (at < noun_ && title_.role(at) != Role::kFood);
    }
    if (is_qualified) return KindFit::kQualified;
    return is_generic_ ? KindFit::kSame : KindFit::kNotAsked;
  }

  // "Lait entier" is milk, and "Chocolat au lait" is not.
  KindFit read_noun_first() const {
    if (first_ == 0) return KindFit::kSame;
    for (std::size_t at = 0; at < first_; ++at) {
      if (is_noun(title_.role(at)) && is_kind_) return KindFit::kOther;
    }
    return first_ == 1 && !title_.brand.empty() && is_brand(title_, 0) ? KindFit::kSame : KindFit::kQualified;
  }

  const Side& query_;
  const Side& offer_;
  const Title& title_;
  const WordStatistics* catalogue_;
  // Where the title has the first of the query's words, and the query's last, which names the kind.
  std::size_t first_ = SIZE_MAX;
  std::size_t noun_ = 0;
  bool is_food_ = false;
  bool is_kind_ = false;
  bool is_plural_ = false;
  // The query names no brand that the title starts with.
  bool is_generic_ = false;
};

}  // namespace

KindFit kind_fit(const Comparison& comparison, const WordStatistics* catalogue) {
  return KindReader(comparison, catalogue).read();
}

KindTraits::KindTraits(const Offer& offer, const Title& title)
    : category(offer.category.empty() ? 0 : stable_hash(offer.category)) {
  const auto contents = std::ranges::find_if(title.measures, &Measure::is_weight_or_volume);
  if (contents != title.measures.end()) dimension = contents->dimension;
}

std::vector<std::size_t> find_outliers(std::span<const KindTraits> offers) {
  std::vector<std::size_t> outliers;
  for (const auto trait : {&KindTraits::category, &KindTraits::dimension}) {
    std::map<std::uint64_t, std::size_t> counts;
    std::size_t commonest = 0;
    for (const KindTraits& offer : offers) {
      if (offer.*trait != 0) commonest = std::max(commonest, ++counts[offer.*trait]);
    }
    for (std::size_t at = 0; at < offers.size(); ++at) {
      if (offers[at].*trait != 0 && counts[offers[at].*trait] * kOutlierRatio <= commonest) outliers.push_back(at);
    }
  }
  return outliers;
}

}  // namespace pb::matching
