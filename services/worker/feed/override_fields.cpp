#include "services/worker/feed/override_fields.h"

#include "common/domain/measure/contents.h"
#include "services/worker/reading/cell_values.h"
#include "services/worker/reading/conversion.h"

namespace pb::worker {
namespace {

struct Replacement {
  Field field;
  void (*copy)(Offer& to, const Offer& from);
};

template <auto... kMembers>
void copy_members(Offer& to, const Offer& from) {
  ((to.*kMembers = from.*kMembers), ...);
}

constexpr auto kReplacements = std::to_array<Replacement>({
    {Field::kTitle, copy_members<&Offer::title>},
    {Field::kBrand, copy_members<&Offer::brand>},
    {Field::kGtin, copy_members<&Offer::gtin>},
    {Field::kMpn, copy_members<&Offer::mpn>},
    {Field::kUrl, copy_members<&Offer::url>},
    {Field::kImage, copy_members<&Offer::image>},
    {Field::kSeller, copy_members<&Offer::seller>},
    {Field::kCategory, copy_members<&Offer::category>},
    {Field::kContents, copy_members<&Offer::contents>},
    {Field::kCondition, copy_members<&Offer::condition>},
    {Field::kAvailability, copy_members<&Offer::availability, &Offer::stock>},
    {Field::kStock, copy_members<&Offer::availability, &Offer::stock>},
    {Field::kPackSize, copy_members<&Offer::pack_size>},
    {Field::kMinOrder, copy_members<&Offer::min_order>},
    {Field::kMaxOrder, copy_members<&Offer::max_order>},
    {Field::kOrderMultiple, copy_members<&Offer::order_multiple>},
    {Field::kPrice,
     copy_members<&Offer::price, &Offer::sale, &Offer::breaks, &Offer::from_price, &Offer::price_guessed>},
    {Field::kOrderFee, copy_members<&Offer::order_fee>},
    {Field::kShipping, copy_members<&Offer::shipping, &Offer::shipping_unreadable, &Offer::collection_only>},
    {Field::kTaxPercent, copy_members<&Offer::tax_percent>},
    {Field::kTaxIncluded, copy_members<&Offer::tax_included>},
});

// What a feed would let pass as unknown, but what must not replace a good value.
std::optional<std::string> complaint_about(Field field, const Cell& cell, const Offer& read, const Offer& offer) {
  if (read.currency != offer.currency) return cat("is not in ", offer.currency.code());
  if (means_nothing(cell.text)) return std::nullopt;
  if (field == Field::kContents && !read_contents(read.contents)) return "is not an amount such as 500 g or 6 x 330 ml";
  if (field == Field::kShipping && read.shipping_unreadable) return "is not an amount";
  if (field == Field::kCondition && read.condition == Condition::kUnknown) return "is not new, used or refurbished";
  if (field == Field::kAvailability && read.availability == Availability::kUnknown) return "is not understood";
  if ((field == Field::kUrl && read.url.empty()) || (field == Field::kImage && read.image.empty()))
    return "is not a web address";
  return std::nullopt;
}

}  // namespace

std::span<const Field> replaceable_fields() {
  static constexpr auto kReplaceable = [] {
    std::array<Field, kReplacements.size()> fields{};
    std::ranges::transform(kReplacements, fields.begin(), &Replacement::field);
    return fields;
  }();
  return kReplaceable;
}

Result<void> replace_field(Offer& offer, Field field, const Cell& cell) {
  // The least that makes an offer, so that only the cell can be at fault.
  Record record;
  record[Field::kTitle] = {"offer"};
  record[Field::kPrice] = {"1", true};
  if (field == Field::kShipping) {
    add_shipping(record, cell);
  } else {
    record[field] = cell;
  }
  MarkEvidence evidence;
  const Converted converted = convert(record, {offer.currency}, "", evidence);
  if (!converted.offer) return converted.offer.error();
  if (!converted.warnings.empty()) return Error{converted.warnings.front()};
  const auto complaint = evidence.unsettled > 0 ? "could be read in two ways; write it with two decimals or four"
                                                : complaint_about(field, cell, *converted.offer, offer);
  if (complaint) return Error{cat("the ", kFieldNames[field], ' ', quote(cell.text), ' ', *complaint)};
  std::ranges::find(kReplacements, field, &Replacement::field)->copy(offer, *converted.offer);
  return {};
}

}  // namespace pb::worker
