#include "common/domain/matching/evidence.h"

#include <charconv>
#include <numeric>

#include "common/domain/matching/data.h"
#include "common/infra/base/text.h"

namespace pb::matching {
namespace {

bool has_role(const Title& title, Role role) {
  return std::ranges::find(title.meanings, role, &Meaning::role) != title.meanings.end();
}

// Counts of one side's telling tokens.
struct Tally {
  double words = 0;
  double words_shared = 0;
  double models_shared = 0;
  double numbers_missing = 0;
  double measures_shared = 0;
  double measures_missing = 0;
  double nouns_missing = 0;
  bool colour_shared = false;
  bool colour_missing = false;

  explicit Tally(const Side& side) {
    const Title& title = side.title;
    std::vector<bool> in_code(title.own_tokens);
    for (const Code& code : title.codes) {
      for (std::size_t at = code.first; at <= code.last; ++at) in_code[at] = true;
    }
    for (std::size_t at = 0; at < title.own_tokens; ++at) {
      if (title.is_telling(at) && !in_code[at]) count(title, at, side.shares(at));
    }
  }

  void count(const Title& title, std::size_t at, bool shared) {
    const Role role = title.role(at);
    if (role == Role::kMeasure) {
      if (title.tokens[at].has_digit) ++(shared ? measures_shared : measures_missing);
    } else if (title.is_model(at)) {
      ++(shared ? models_shared : numbers_missing);
    } else {
      ++words;
      words_shared += shared ? 1 : 0;
      nouns_missing += !shared && role <= Role::kProduct && title.clause(at) == Clause::kMain ? 1 : 0;
      if (role == Role::kColour) (shared ? colour_shared : colour_missing) = true;
    }
  }

  double words_missing() const { return words - words_shared; }
  double share() const { return words == 0 ? 0 : words_shared / words; }
};

class Gatherer {
 public:
  explicit Gatherer(const Comparison& comparison)
      : comparison_(comparison), query_(comparison.query.title), offer_(comparison.offer.title) {}

  Evidence gather() {
    evidence_.set(Sign::kBias, true);
    weigh_codes(comparison_, evidence_);
    weigh_words();
    weigh_brands();
    evidence_.set(Sign::kMeasuresConflict, comparison_.measures_conflict());
    evidence_.set(Sign::kModelsConflict, comparison_.models_conflict());
    evidence_.set(Sign::kVariantsConflict, comparison_.variants_conflict());
    evidence_.set(Sign::kOtherColour, comparison_.choices_conflict(Role::kColour));
    evidence_.set(Sign::kOtherSize, comparison_.choices_conflict(Role::kSize));
    evidence_.set(Sign::kOtherPack, query_.pack.value_or(1) != offer_.pack.value_or(1));
    evidence_.set(Sign::kOnlyOneIsPack, has_role(query_, Role::kPack) != has_role(offer_, Role::kPack));
    evidence_.set(Sign::kAccessory, comparison_.offer_is_accessory());
    return evidence_;
  }

 private:
  void weigh_words() {
    const Tally asked(comparison_.query);
    const Tally offered(comparison_.offer);
    evidence_.grade(Sign::kQueryWordsShared, asked.share());
    evidence_.grade(Sign::kOfferWordsShared, offered.share());
    evidence_.set(Sign::kEveryQueryWord, asked.words_missing() + asked.numbers_missing + asked.measures_missing == 0);
    evidence_.set(Sign::kEveryOfferWord,
                  offered.words_missing() + offered.numbers_missing + offered.measures_missing == 0);
    evidence_.grade(Sign::kQueryWordsMissing, asked.words_missing() / 4);
    evidence_.set(Sign::kWordsSwapped, asked.words_missing() > 0 && offered.words_missing() > 0);
    evidence_.grade(Sign::kModelsShared, asked.models_shared / 2);
    evidence_.grade(Sign::kQueryNumbersMissing, asked.numbers_missing / 2);
    evidence_.grade(Sign::kOfferNumbersMissing, offered.numbers_missing / 2);
    evidence_.set(Sign::kNumbersSwapped, asked.numbers_missing + asked.measures_missing > 0 &&
                                             offered.numbers_missing + offered.measures_missing > 0);
    evidence_.grade(Sign::kMeasuresShared, asked.measures_shared / 2);
    evidence_.set(Sign::kMeasureMissing, asked.measures_missing > 0);
    evidence_.set(Sign::kSameColour, asked.colour_shared);
    evidence_.set(Sign::kColourMissing, asked.colour_missing);
    evidence_.grade(Sign::kNounMissing, (asked.nouns_missing + offered.nouns_missing) / 3);

    const std::vector<std::size_t>& partner = comparison_.query.partner;
    // The first words usually name the product line.
    std::size_t leading = 0;
    while (leading < query_.own_tokens && !comparison_.query.lacks_partner(leading)) ++leading;
    evidence_.grade(Sign::kFirstWordsShared, (static_cast<double>(leading) - 1) / 3);
    double neighbours = 0;
    for (std::size_t at = 1; at < query_.own_tokens; ++at) {
      neighbours += comparison_.query.shares(at - 1) && partner[at] - partner[at - 1] <= 1 ? 1 : 0;
    }
    evidence_.grade(Sign::kNeighboursShared,
                    neighbours / static_cast<double>(std::max<std::size_t>(query_.own_tokens, 2) - 1));
  }

  // A title with no brand beside it usually starts with one.
  static bool brand_is_shared(const Side& side, const Title& other) {
    if (!side.title.brand.empty() && contains(other.tokens.characters(), side.title.brand)) return true;
    return side.title.own_tokens > 0 && side.title.is_telling(0) && side.shares(0);
  }

  void weigh_brands() {
    const bool same =
        brands_agree(query_.brand, offer_.brand).value_or(false) || brand_is_shared(comparison_.query, offer_);
    const bool stated_differ = !brands_agree(query_.brand, offer_.brand).value_or(true);
    evidence_.set(Sign::kStatedBrandsDiffer, stated_differ);
    // Another maker's "compatible" or refilled version.
    const auto only_offer_has = [&](Role role) { return has_role(offer_, role) && !has_role(query_, role); };
    const bool leads_with_other_word = offer_.own_tokens > 0 && comparison_.offer.lacks_partner(0);
    evidence_.set(Sign::kSubstitute, (stated_differ || leads_with_other_word) &&
                                         (only_offer_has(Role::kFor) || only_offer_has(Role::kRefurbished)));
    evidence_.set(Sign::kSameBrand, same);
    evidence_.set(Sign::kOtherBrand, !same && !brand_is_shared(comparison_.offer, query_));
  }

  const Comparison& comparison_;
  const Title& query_;
  const Title& offer_;
  Evidence evidence_;
};

Weights read_weights(std::string_view text) {
  Weights weights;
  for (const std::string_view line : split_any(text, "\n")) {
    if (line.starts_with('#')) continue;
    const auto cells = split_any(line, " ");
    const auto sign = static_cast<std::size_t>(kSignNames.find(cells.at(0)).value());
    std::from_chars(cells.at(1).begin(), cells.at(1).end(), weights.codes_agree.at(sign));
    std::from_chars(cells.at(2).begin(), cells.at(2).end(), weights.otherwise.at(sign));
  }
  return weights;
}

}  // namespace

Evidence gather_evidence(const Comparison& comparison) { return Gatherer(comparison).gather(); }

std::optional<bool> brands_agree(std::string_view a, std::string_view b) {
  if (a.empty() || b.empty()) return std::nullopt;
  return a.starts_with(b) || b.starts_with(a);
}

const Weights& Weights::fitted() {
  static const Weights weights = read_weights(find_embedded(matching_data(), "weights.txt").value());
  return weights;
}

double Weights::score(const Evidence& evidence) const {
  const auto& chosen = evidence.codes_agree() ? codes_agree : otherwise;
  return std::inner_product(chosen.begin(), chosen.end(), evidence.values.begin(), 0.0);
}

}  // namespace pb::matching
