#include "common/domain/matching/match.h"

#include <algorithm>
#include <array>

namespace pb::matching {
namespace {

struct GroundRow {
  Ground ground;
  Verdict verdict;
  std::string_view name;
  std::string_view why;
};

constexpr auto kGrounds = std::to_array<GroundRow>({
    {Ground::kSameBarcode, Verdict::kIdentifier, "same_barcode", "same barcode"},
    {Ground::kSamePartNumber, Verdict::kIdentifier, "same_part_number", "same part number"},
    {Ground::kPartNumberInTitle, Verdict::kTitle, "part_number_in_title", "its title has the part number"},
    {Ground::kExactTitle, Verdict::kTitle, "exact_title", "it has exactly these words"},
    {Ground::kEveryWord, Verdict::kTitle, "every_word", "it has every word"},
    {Ground::kQualifiedKind, Verdict::kTitle, "qualified_kind", "it has every word, and names something else too"},
    {Ground::kSameCode, Verdict::kTitle, "same_code", "same model code"},
    {Ground::kTitlesAgree, Verdict::kTitle, "titles_agree", "the titles agree closely"},
    {Ground::kTitlesPartlyAgree, Verdict::kUncertain, "titles_partly_agree", "the titles agree only in part"},
    {Ground::kCloserMatch, Verdict::kUncertain, "closer_match", "the retailer has a closer match"},
    {Ground::kSibling, Verdict::kUncertain, "sibling", "it may be another variety, finish or size"},
    {Ground::kAddsWords, Verdict::kUncertain, "adds_words", "it adds words, and another offer has the exact title"},
    {Ground::kCheapAddition, Verdict::kUncertain, "cheap_addition",
     "it adds words and costs far less, so it may be a part or an extra"},
    {Ground::kOtherKind, Verdict::kUncertain, "other_kind", "its title seems to name another kind of thing"},
    {Ground::kPlainerTitle, Verdict::kUncertain, "plainer_title",
     "it names something else too, and other offers name only what was asked for"},
    {Ground::kOnlyMentioned, Verdict::kUncertain, "only_mentioned", "it only comes with what was asked for"},
    {Ground::kSizeUnstated, Verdict::kUncertain, "size_unstated", "it does not state the size asked for"},
    {Ground::kBrandUnstated, Verdict::kUncertain, "brand_unstated", "it does not state the brand asked for"},
    {Ground::kSubstitute, Verdict::kUncertain, "substitute", "it seems to be another maker's substitute"},
    {Ground::kPriceOfSmallerSize, Verdict::kUncertain, "price_of_smaller_size",
     "it lists several sizes, and the price may be that of a smaller one"},
    {Ground::kBarcodeUnreliable, Verdict::kUncertain, "barcode_unreliable",
     "its barcode also stands for other products, and its title does not settle it"},
    {Ground::kFoundAsTyped, Verdict::kUncertain, "found_as_typed",
     "it differs by one letter, and another offer has the word as typed"},
    {Ground::kAccessory, Verdict::kAccessory, "accessory", "it is made for the product"},
    {Ground::kOtherBarcode, Verdict::kDifferent, "other_barcode", "another barcode"},
    {Ground::kOtherPartNumber, Verdict::kDifferent, "other_part_number", "another part number"},
    {Ground::kOtherBrand, Verdict::kDifferent, "other_brand", "another brand"},
    {Ground::kOtherModel, Verdict::kDifferent, "other_model", "another model"},
    {Ground::kOtherSize, Verdict::kDifferent, "other_size", "another capacity or size"},
    {Ground::kOtherVariant, Verdict::kDifferent, "other_variant", "another variant or generation"},
    {Ground::kOtherEdition, Verdict::kDifferent, "other_edition", "another edition or licence"},
    {Ground::kOtherPack, Verdict::kDifferent, "other_pack", "another pack"},
    {Ground::kNoIdentifier, Verdict::kDifferent, "no_identifier", "it has no such identifier"},
    {Ground::kLacksWords, Verdict::kDifferent, "lacks_words", "it lacks words of the query"},
    {Ground::kTitlesDiffer, Verdict::kDifferent, "titles_differ", "the titles differ too much"},
});
static_assert(kGrounds.size() == static_cast<std::size_t>(Ground::kTitlesDiffer) + 1 &&
              std::ranges::is_sorted(kGrounds, {}, &GroundRow::ground));

const GroundRow& row_of(Ground ground) { return kGrounds.at(static_cast<std::size_t>(ground)); }

}  // namespace

Match Match::on(Ground ground) {
  Match match;
  match.rest_on(ground);
  return match;
}

void Match::rest_on(Ground other) {
  ground = other;
  verdict = row_of(other).verdict;
  why = row_of(other).why;
}

std::string_view name_of(Ground ground) { return row_of(ground).name; }

std::optional<Ground> ground_named(std::string_view name) {
  const auto* const row = std::ranges::find(kGrounds, name, &GroundRow::name);
  return row == kGrounds.end() ? std::nullopt : std::optional(row->ground);
}

}  // namespace pb::matching
