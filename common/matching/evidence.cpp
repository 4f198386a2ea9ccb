#include "common/matching/evidence.h"

#include <charconv>
#include <numeric>

#include "common/base/text.h"
#include "common/matching/data.h"

namespace pb::matching {
namespace {

std::string digits_of(std::string_view code) {
  std::string digits;
  std::ranges::copy_if(code, std::back_inserter(digits), is_digit);
  return digits;
}

std::string_view without_leading_zeros(std::string_view code) {
  return code.substr(std::min(code.find_first_not_of('0'), code.size()));
}

// Part numbers, from the field and from the title.
std::vector<std::string_view> codes_of(const Title& title) {
  std::vector<std::string_view> codes;
  if (title.mpn.size() >= 3) codes.emplace_back(title.mpn);
  for (const Code& code : title.codes) {
    // After "for" stand the codes of other products, though shops also put a product's own code last.
    if (title.clause(code.first) != Clause::kFor || code.last + 1 == title.own_tokens)
      codes.push_back(title.text(code));
  }
  return codes;
}

// Where `part` lies within `whole` without cutting a number in two; npos if nowhere.
std::size_t find_between_numbers(std::string_view whole, std::string_view part) {
  const std::size_t at = whole.find(part);
  if (at == std::string::npos) return at;
  const std::size_t end = at + part.size();
  const bool cuts_start = at > 0 && is_digit(part.front()) && is_digit(whole[at - 1]) && whole[at - 1] != '0';
  const bool cuts_end = end < whole.size() && is_digit(part.back()) && is_digit(whole[end]) && part.size() < 7;
  return cuts_start || cuts_end ? std::string::npos : at;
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
    set(Sign::kBias, true);
    weigh_part_numbers();
    weigh_codes();
    weigh_words();
    weigh_brands();
    set(Sign::kMeasuresConflict, comparison_.measures_conflict());
    set(Sign::kModelsConflict, comparison_.models_conflict());
    set(Sign::kVariantsConflict, comparison_.variants_conflict());
    set(Sign::kOtherColour, comparison_.choices_conflict(Role::kColour));
    set(Sign::kOtherSize, comparison_.choices_conflict(Role::kSize));
    set(Sign::kOtherPack, query_.pack.value_or(1) != offer_.pack.value_or(1));
    set(Sign::kAccessory, comparison_.offer_is_accessory());
    return evidence_;
  }

 private:
  void grade(Sign sign, double value) {
    double& slot = evidence_.values.at(static_cast<std::size_t>(sign));
    slot = std::max(slot, std::min(value, 1.0));
  }
  void set(Sign sign, bool shown) { grade(sign, shown ? 1 : 0); }

  void weigh_part_numbers() {
    const auto found_in = [](const std::string& mpn, const Title& other) {
      return mpn.size() >= 3 && (without_leading_zeros(mpn) == without_leading_zeros(other.mpn) ||
                                 (mpn.size() >= 4 && has_digit(mpn) && other.tokens.spell(mpn)));
    };
    const bool same = found_in(query_.mpn, offer_) || found_in(offer_.mpn, query_);
    set(Sign::kSamePartNumber, same);
    if (query_.mpn.empty() || same) return;
    const bool related = contains(query_.mpn, offer_.mpn) || contains(offer_.mpn, query_.mpn);
    set(Sign::kPartNumbersDiffer, !related);
    set(Sign::kPartNumberAbsent, offer_.mpn.empty());
  }

  // Returns those that the other title does not have.
  std::vector<std::string_view> find_codes(std::vector<std::string_view> codes, const Title& other) {
    std::erase_if(codes, [&](std::string_view code) {
      if (code.size() < 4 || !other.tokens.spell(code)) return false;
      set(Sign::kSameCode, true);
      grade(Sign::kSameCodeLength, static_cast<double>(code.size() - 4) / 4);
      return true;
    });
    return codes;
  }

  void weigh_codes() {
    const auto asked = codes_of(query_);
    const auto offered = codes_of(offer_);
    const auto asked_left = find_codes(asked, offer_);
    const auto offered_left = find_codes(offered, query_);
    bool related = false;
    for (const std::string_view a : asked_left) {
      for (const std::string_view b : offered_left) related = relate(a, b) || related;
    }
    if (!evidence_.shows(Sign::kSameCode)) {
      for (const std::string_view code : asked_left) find_inside(code, offer_);
      for (const std::string_view code : offered_left) find_inside(code, query_);
    }
    set(Sign::kUnrelatedCodes, !related && !asked_left.empty() && !offered_left.empty());
    set(Sign::kOnlyQueryHasCode, !asked_left.empty() && offered_left.empty());
    set(Sign::kOnlyOfferHasCode, asked_left.empty() && !offered_left.empty());
  }

  void find_inside(std::string_view code, const Title& other) {
    code = without_leading_zeros(code);
    if (code.size() < 5 || find_between_numbers(other.tokens.characters(), code) == std::string::npos) return;
    set(Sign::kCodeWithinCode, true);
    grade(Sign::kSameCodeLength, static_cast<double>(code.size() - 4) / 4);
  }

  // Whether two different codes look like those of one family.
  bool relate(std::string_view a, std::string_view b) {
    if (a.size() > b.size()) std::swap(a, b);
    if (const std::size_t at = find_between_numbers(b, a); at != std::string::npos) {
      set(Sign::kCodeExtended, at + a.size() < b.size());
      return true;
    }
    const auto start = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    const auto end = static_cast<std::size_t>(std::mismatch(a.rbegin(), a.rend(), b.rbegin()).first - a.rbegin());
    const bool same_digits = has_digit(a) && digits_of(a) == digits_of(b);
    if (2 * (start + end) < a.size() && !(same_digits && digits_of(a).size() >= 3)) return false;
    set(same_digits ? Sign::kCodeOtherLetters : Sign::kCodeOtherDigits, true);
    return true;
  }

  void weigh_words() {
    const Tally asked(comparison_.query);
    const Tally offered(comparison_.offer);
    grade(Sign::kQueryWordsShared, asked.share());
    grade(Sign::kOfferWordsShared, offered.share());
    set(Sign::kEveryQueryWord, asked.words_missing() + asked.numbers_missing + asked.measures_missing == 0);
    set(Sign::kEveryOfferWord, offered.words_missing() + offered.numbers_missing + offered.measures_missing == 0);
    grade(Sign::kQueryWordsMissing, asked.words_missing() / 4);
    set(Sign::kWordsSwapped, asked.words_missing() > 0 && offered.words_missing() > 0);
    grade(Sign::kModelsShared, asked.models_shared / 2);
    grade(Sign::kQueryNumbersMissing, asked.numbers_missing / 2);
    grade(Sign::kOfferNumbersMissing, offered.numbers_missing / 2);
    set(Sign::kNumbersSwapped,
        asked.numbers_missing + asked.measures_missing > 0 && offered.numbers_missing + offered.measures_missing > 0);
    grade(Sign::kMeasuresShared, asked.measures_shared / 2);
    set(Sign::kMeasureMissing, asked.measures_missing > 0);
    set(Sign::kSameColour, asked.colour_shared);
    set(Sign::kColourMissing, asked.colour_missing);
    grade(Sign::kNounMissing, (asked.nouns_missing + offered.nouns_missing) / 3);

    const std::vector<std::size_t>& partner = comparison_.query.partner;
    double neighbours = 0;
    for (std::size_t at = 1; at < query_.own_tokens; ++at) {
      neighbours += comparison_.query.shares(at - 1) && partner[at] - partner[at - 1] <= 1 ? 1 : 0;
    }
    grade(Sign::kNeighboursShared, neighbours / static_cast<double>(std::max<std::size_t>(query_.own_tokens, 2) - 1));
  }

  // A title with no brand beside it usually starts with one.
  static bool brand_is_shared(const Side& side, const Title& other) {
    if (!side.title.brand.empty() && contains(other.tokens.characters(), side.title.brand)) return true;
    return side.title.own_tokens > 0 && side.title.is_telling(0) && side.shares(0);
  }

  void weigh_brands() {
    const bool same =
        brands_agree(query_.brand, offer_.brand).value_or(false) || brand_is_shared(comparison_.query, offer_);
    set(Sign::kSameBrand, same);
    set(Sign::kOtherBrand, !same && !brand_is_shared(comparison_.offer, query_));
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
