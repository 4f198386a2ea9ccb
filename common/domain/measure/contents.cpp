#include "common/domain/measure/contents.h"

#include <algorithm>
#include <cmath>

#include "common/domain/measure/statements.h"
#include "common/infra/base/text.h"

namespace pb {
namespace measure {
namespace {

// An ounce is 0.02835 kg at this precision, and the smallest measure is a milligram.
constexpr int kMeasureDecimals = 6;
constexpr std::int64_t kPackSizeMax = 1'000'000'000;

// What a text says that one pack holds.
struct Reading {
  std::optional<Measure> measure;
  // The number of items that the measure already covers.
  std::int64_t items = 1;
};

Decimal grams(std::int64_t number) { return Decimal(number).shifted(3); }

Decimal total_of(const Amount& amount) { return amount.each * Decimal(amount.items); }

// Labels round their conversions, as in "1 lb (450 g)".
bool is_about(const Decimal& a, const Decimal& b) { return std::abs(a.approximate() / b.approximate() - 1) < 0.06; }

// The one amount that all others restate, as in "2.27 l (4 pints)" or "580 g (4 x 145 g)".
std::optional<Amount> agreed_amount(std::span<const Amount> amounts) {
  const bool has_plain = std::ranges::any_of(amounts, [](const Amount& amount) { return !amount.before_nutrient; });
  std::optional<Amount> agreed;
  for (const Amount& amount : amounts) {
    // Up to 40 g may be what a serving has of the nutrient. More is the product, as in "900 g protein powder".
    if (amount.before_nutrient && (has_plain || amount.each <= grams(40))) continue;
    if (!agreed) {
      agreed = amount;
      continue;
    }
    const bool same_total = is_about(total_of(*agreed), total_of(amount));
    // "12 oz (355 ml)" means fluid ounces.
    const bool comparable = agreed->unit->base == amount.unit->base || agreed->unit->metric != amount.unit->metric;
    if (!comparable || !(same_total || is_about(agreed->each, amount.each))) return std::nullopt;
    if (agreed->items > 1 && amount.items > 1 && !same_total) return std::nullopt;
    if (amount.items > agreed->items ||
        (amount.items == agreed->items && amount.unit->metric && !agreed->unit->metric)) {
      agreed = amount;
    }
  }
  return agreed;
}

enum class Covers : std::uint8_t { kOneItem, kAllItems, kEither };

// Whether an amount is that of one item or of all, where a count stands apart from it.
Covers what_it_covers(const Amount& amount, const Count& count, const Tokens& tokens) {
  if (amount.said_of_each || count.form == Count::Form::kContainers) return Covers::kOneItem;
  const bool is_weight = amount.unit->base == MeasureUnit::kKilogram;
  // Sausages and biscuits are weighed together, whereas tins and drinks are measured singly.
  const bool loose = tokens.mention(Tag::kPieces) && !tokens.mention(Tag::kContainers);
  const bool multipack = tokens.mention(Tag::kMultipack);
  const bool count_is_last = count.at > amount.at;
  // "4 cones 440 ml" is their volume together, as no cone is that large.
  if (loose && !is_weight && !count_is_last && amount.each >= Decimal(count.number * 40).shifted(3)) {
    return amount.unit->base == MeasureUnit::kLitre ? Covers::kAllItems : Covers::kEither;
  }
  switch (count.form) {
    case Count::Form::kPackOf:
      return is_weight && loose && !count_is_last ? Covers::kEither : Covers::kOneItem;
    case Count::Form::kPack:
      if (loose) return is_weight && !multipack && !count_is_last ? Covers::kAllItems : Covers::kEither;
      return !is_weight || count_is_last || tokens.mention(Tag::kContainers) ? Covers::kOneItem : Covers::kEither;
    case Count::Form::kTimes:
      if (tokens.mention(Tag::kContainers) && !is_weight) return Covers::kOneItem;
      // No multipack is as light as one chocolate bar.
      if (is_weight && multipack && amount.each <= grams(60)) return Covers::kOneItem;
      return is_weight && !multipack ? Covers::kAllItems : Covers::kEither;
    default:
      return is_weight ? Covers::kAllItems : Covers::kEither;
  }
}

Reading read_amounts(const Statements& found, const Tokens& tokens, std::int64_t pack_size) {
  auto amount = agreed_amount(found.amounts.all());
  if (!amount || total_of(*amount) > Decimal(kPackSizeMax)) return {};
  const bool is_weight = amount->unit->base == MeasureUnit::kKilogram;
  // "Tea bags 60 g x40" weighs 60 g in all.
  if (is_weight && amount->items_follow && amount->items >= 15 && amount->each >= grams(10) &&
      tokens.mention(Tag::kLightPieces)) {
    return {Measure{amount->each, MeasureUnit::kKilogram}, amount->items};
  }
  Decimal total = total_of(*amount);
  std::int64_t items = amount->items;
  for (const Count& count : found.counts.all()) {
    if (count.number == items || count.number == 1) continue;
    const bool is_outer_pack = count.form == Count::Form::kPackOf || count.form == Count::Form::kPack;
    if (amount->items > 1 && !is_outer_pack) continue;
    Covers covers = what_it_covers(*amount, count, tokens);
    if (covers == Covers::kEither && count.number == pack_size && !tokens.mention(Tag::kPieces))
      covers = Covers::kOneItem;
    if (covers == Covers::kEither) return {};
    if (covers == Covers::kOneItem) total = total * Decimal(count.number);
    if (total > Decimal(kPackSizeMax)) return {};
    items = count.number;
  }
  return {Measure{total, amount->unit->base}, items};
}

// "80 tea bags", or "80 tea bags (pack of 6)".
Reading read_counts(std::span<const Count> counts) {
  if (counts.empty()) return {};
  const Count& first = counts.front();
  const Count& last = counts.back();
  if (std::ranges::all_of(counts, [&](const Count& count) { return count.number == first.number; })) {
    if (first.number == 1 && first.form == Count::Form::kTimes) return {};
    return {Measure{Decimal(first.number), MeasureUnit::kPiece}, first.number};
  }
  if (counts.size() > 2 || first.form != Count::Form::kPieces || last.form != Count::Form::kPackOf) return {};
  return {Measure{Decimal(first.number) * Decimal(last.number), MeasureUnit::kPiece}, last.number};
}

Reading read_text(std::string_view text, Context context, std::int64_t pack_size) {
  if (!has_digit(text)) return {};
  const Tokens tokens(text);
  const Statements found = find_statements(tokens, context);
  if (found.unclear) return {};
  return found.amounts.all().empty() ? read_counts(found.counts.all()) : read_amounts(found, tokens, pack_size);
}

// Nothing for less than a milligram or more than any shop sells, which is a misreading.
std::optional<Measure> plausible(std::optional<Measure> measure, std::int64_t times) {
  if (!measure || measure->amount > Decimal(kPackSizeMax)) return std::nullopt;
  measure->amount = (measure->amount * Decimal(times)).rounded(kMeasureDecimals);
  return measure->amount.is_positive() ? measure : std::nullopt;
}

}  // namespace
}  // namespace measure

std::optional<Measure> read_contents(std::string_view text) {
  return measure::plausible(measure::read_text(text, {.is_contents = true}, 1).measure, 1);
}

std::optional<Measure> measure_of(const Offer& offer) {
  const bool american = offer.currency == kUsDollar;
  const auto stated = measure::read_text(offer.contents, {.is_contents = true, .american = american}, 1).measure;
  if (stated) return measure::plausible(stated, 1);

  const std::int64_t pack_size = offer.pack_size.value_or(1);
  if (pack_size < 1 || pack_size > measure::kPackSizeMax) return std::nullopt;
  const measure::Reading title = measure::read_text(offer.title, {.american = american}, pack_size);
  if (title.measure) return measure::plausible(title.measure, title.items == pack_size ? 1 : pack_size);
  if (pack_size > 1) return Measure{Decimal(pack_size), MeasureUnit::kPiece};
  return std::nullopt;
}

}  // namespace pb
