#include <algorithm>

#include "common/domain/matching/evidence.h"
#include "common/infra/base/text.h"

namespace pb::matching {
namespace {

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

// In a long code, shops put or drop dots and spaces at will: "1EG0.052.00".
bool has_long_code(const Title& title, std::string_view code) {
  const auto bare = [](std::string_view text) { return replace_all(replace_all(text, ".", ""), " ", ""); };
  if (code.size() < 7) return false;
  const std::string wanted = bare(code);
  for (std::size_t first = 0; first < title.own_tokens; ++first) {
    if (title.tokens.text(first).front() != code.front()) continue;
    for (std::size_t last = first; last < title.own_tokens; ++last) {
      const std::string run = bare(title.tokens.text(first, last));
      if (run == wanted) return true;
      if (!wanted.starts_with(run)) break;
    }
  }
  return false;
}

// "rxv663bk" as "rxv663" and "bk".
std::pair<std::string_view, std::string_view> split_ending(std::string_view code) {
  const std::size_t stem = code.find_last_of("0123456789") + 1;
  return {code.substr(0, stem), code.substr(stem)};
}

// Whether some tail of `ending` shortens a colour of the title, as "bk" and "xb" do "black". Nothing if it names none.
std::optional<bool> shortens_colour(std::string_view ending, const Title& title) {
  std::optional<bool> found;
  for (std::size_t at = 0; at < title.own_tokens; ++at) {
    if (title.role(at) != Role::kColour) continue;
    const std::string_view colour = title.tokens.text(at);
    const std::size_t start = ending.rfind(colour.front());
    std::size_t next = start;
    for (const char letter : colour) next += next < ending.size() && ending[next] == letter ? 1U : 0U;
    found = found.value_or(false) || (start != std::string::npos && next == ending.size());
  }
  return found;
}

class CodeWeigher {
 public:
  CodeWeigher(const Comparison& comparison, Evidence& evidence)
      : comparison_(comparison), query_(comparison.query.title), offer_(comparison.offer.title), evidence_(evidence) {}

  void weigh() {
    weigh_part_numbers();
    weigh_title_codes();
    find_letter_code(comparison_.query, comparison_.offer);
    find_letter_code(comparison_.offer, comparison_.query);
    sum_up();
  }

 private:
  // Two scales that rank the features above, so that a model can learn from codes in titles what part numbers mean.
  void sum_up() {
    using enum Feature;
    const auto grade = [&](Feature scale, Feature feature, double value) {
      if (evidence_.shows(feature)) evidence_.raise(scale, value);
    };
    grade(kCodeAgreement, kNumberWithinCode, 1);
    grade(kCodeAgreement, kSameStem, 1);
    grade(kCodeAgreement, kEndingFitsColour, 3);
    grade(kCodeAgreement, kSameLetterCode, 4);
    grade(kCodeAgreement, kCodeWithinCode, evidence_[kSameCodeLength] - 2);
    grade(kCodeAgreement, kSameCode, evidence_[kSameCodeLength]);
    grade(kCodeAgreement, kSamePartNumber, 7);
    grade(kCodeDisagreement, kOnlyQueryHasCode, 1);
    grade(kCodeDisagreement, kUnrelatedCodes, 2);
    grade(kCodeDisagreement, kPartNumbersDiffer, 2);
    grade(kCodeDisagreement, kCodeOtherLetters, 3);
    grade(kCodeDisagreement, kEndingAgainstColour, 4);
    grade(kCodeDisagreement, kCodeOtherDigits, 4);
  }

  void weigh_part_numbers() {
    const auto found_in = [](const std::string& mpn, const Title& other) {
      return mpn.size() >= 3 && (without_leading_zeros(mpn) == without_leading_zeros(other.mpn) ||
                                 (mpn.size() >= 4 && has_digit(mpn) && other.tokens.spell(mpn)));
    };
    const bool same = found_in(query_.mpn, offer_) || found_in(offer_.mpn, query_);
    evidence_.set(Feature::kSamePartNumber, same);
    const auto extends = [](const std::string& whole, const std::string& part) {
      return !part.empty() && whole.size() > part.size() && whole.starts_with(part);
    };
    evidence_.set(Feature::kPartNumberExtended, extends(offer_.mpn, query_.mpn) || extends(query_.mpn, offer_.mpn));
    if (query_.mpn.empty() || same) return;
    const bool related = contains(query_.mpn, offer_.mpn) || contains(offer_.mpn, query_.mpn);
    evidence_.set(Feature::kPartNumbersDiffer, !related);
    evidence_.set(Feature::kPartNumberAbsent, offer_.mpn.empty());
  }

  // Returns those that the other title does not have.
  std::vector<std::string_view> find_codes(std::vector<std::string_view> codes, const Title& other) {
    std::erase_if(codes, [&](std::string_view code) {
      if (code.size() < 4 || !(other.tokens.spell(code) || has_long_code(other, code))) return false;
      evidence_.set(Feature::kSameCode, true);
      evidence_.raise(Feature::kSameCodeLength, static_cast<double>(code.size()));
      return true;
    });
    return codes;
  }

  void weigh_title_codes() {
    const auto asked = codes_of(query_);
    const auto offered = codes_of(offer_);
    const auto asked_left = find_codes(asked, offer_);
    const auto offered_left = find_codes(offered, query_);
    bool related = false;
    for (const std::string_view a : asked_left) {
      for (const std::string_view b : offered_left) related = weigh_endings(a, b) || relate(a, b) || related;
    }
    if (!evidence_.shows(Feature::kSameCode)) {
      for (const std::string_view code : asked_left) find_inside(code, offer_);
      for (const std::string_view code : offered_left) find_inside(code, query_);
    }
    for (const std::string_view code : asked_left) find_numbers_inside(code, comparison_.offer);
    for (const std::string_view code : offered_left) find_numbers_inside(code, comparison_.query);
    evidence_.set(Feature::kUnrelatedCodes, !related && !asked_left.empty() && !offered_left.empty());
    evidence_.set(Feature::kOnlyQueryHasCode, !asked_left.empty() && offered_left.empty());
    evidence_.set(Feature::kOnlyOfferHasCode, asked_left.empty() && !offered_left.empty());
  }

  void find_inside(std::string_view code, const Title& other) {
    code = without_leading_zeros(code);
    if (code.size() < 5 || find_between_numbers(other.tokens.characters(), code) == std::string::npos) return;
    evidence_.set(Feature::kCodeWithinCode, true);
    evidence_.raise(Feature::kSameCodeLength, static_cast<double>(code.size()));
  }

  // Whether two different codes look like those of one family.
  bool relate(std::string_view a, std::string_view b) {
    if (a.size() > b.size()) std::swap(a, b);
    if (const std::size_t at = find_between_numbers(b, a); at != std::string::npos) {
      evidence_.set(Feature::kCodeExtended, at + a.size() < b.size());
      return true;
    }
    const auto start = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    const auto end = static_cast<std::size_t>(std::mismatch(a.rbegin(), a.rend(), b.rbegin()).first - a.rbegin());
    const bool same_digits = has_digit(a) && only_digits(a) == only_digits(b);
    if (2 * (start + end) < a.size() && !(same_digits && only_digits(a).size() >= 3)) return false;
    evidence_.set(same_digits ? Feature::kCodeOtherLetters : Feature::kCodeOtherDigits, true);
    return true;
  }

  // Shops shorten a colour differently at the end of one code. Returns whether that is all that differs.
  bool weigh_endings(std::string_view asked, std::string_view offered) {
    const auto [asked_stem, asked_ending] = split_ending(asked);
    const auto [offered_stem, offered_ending] = split_ending(offered);
    const bool same_stem = asked_stem.ends_with(offered_stem) || offered_stem.ends_with(asked_stem);
    if (!same_stem || std::min(asked_stem.size(), offered_stem.size()) < 4) return false;
    evidence_.set(Feature::kSameStem, true);
    const auto offered_fits = offered_ending.empty() ? std::nullopt : shortens_colour(offered_ending, query_);
    const auto asked_fits = asked_ending.empty() ? std::nullopt : shortens_colour(asked_ending, offer_);
    const bool fits = offered_fits.value_or(false) || asked_fits.value_or(false);
    evidence_.set(Feature::kEndingFitsColour, fits);
    evidence_.set(Feature::kEndingAgainstColour, !fits && (offered_fits || asked_fits));
    return fits;
  }

  // A shop's own code is often made from the model's name: "h890" for the Harmony 890.
  void find_numbers_inside(std::string_view code, const Side& other) {
    for (std::size_t at = 0; at < other.title.own_tokens; ++at) {
      const std::string_view model = other.title.tokens.text(at);
      if (!other.title.is_model(at) || model.size() < 2 || model.size() >= code.size()) continue;
      evidence_.set(Feature::kNumberWithinCode, find_between_numbers(code, model) != std::string::npos);
    }
  }

  // A code without digits looks like a word, unless one shop ends its title with "lcscsj" and the other has "LCS-CSJ",
  // or it can hardly be spoken.
  void find_letter_code(const Side& side, const Side& other) {
    if (side.title.own_tokens == 0) return;
    const std::size_t last = side.title.own_tokens - 1;
    const std::string_view word = side.title.tokens.text(last);
    if (word.size() < 5 || !std::ranges::all_of(word, is_letter) || side.title.role(last) != Role::kNone) return;
    const auto vowels =
        static_cast<std::size_t>(std::ranges::count_if(word, [](char c) { return contains("aeiouy", {&c, 1}); }));
    const bool is_hyphenated =
        side.shares(last) && other.title.tokens.word_end(side.partner[last]) > side.partner[last];
    const bool is_unspeakable = vowels * 5 <= word.size() && !contains(word, "ch");
    evidence_.set(Feature::kSameLetterCode,
                  is_hyphenated || (is_unspeakable && contains(other.title.tokens.characters(), word)));
  }

  const Comparison& comparison_;
  const Title& query_;
  const Title& offer_;
  Evidence& evidence_;
};

}  // namespace

void weigh_codes(const Comparison& comparison, Evidence& evidence) { CodeWeigher(comparison, evidence).weigh(); }

}  // namespace pb::matching
