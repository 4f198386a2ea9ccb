#include "proto/filter_codec.h"

#include "common/infra/base/limits.h"
#include "common/infra/json/writer.h"
#include "proto/field_reader.h"

namespace pb::wire {
namespace {

std::vector<std::string> read_phrases(json::Value list) {
  std::vector<std::string> phrases;
  for (const json::Value item : read_list(list, kFilterWordsMax)) phrases.emplace_back(read_text(item, kQueryBytesMax));
  return phrases;
}

MeasureUnit read_unit(json::Value value) { return read_choice(value, kMeasureUnitNames); }

Measure read_measure(json::Value source) {
  return {read_amount(required(source, "amount")), read_unit(required(source, "unit"))};
}

Filter::LeastTotal read_least_total(json::Value source) {
  return {read_amount(required(source, "amount")), if_present(source["currency"], read_currency),
          read_integer(required(source, "quantity"), 1, kQuantityMax), std::string(read_text(source["country"], 2)),
          read_flag(source["net"])};
}

}  // namespace

std::string encode_filter(const Filter& filter) {
  json::Writer out;
  out.begin_object().text_if_any("category", filter.category).flag_if_set("whole_category", filter.whole_category);
  if (!filter.exclude.empty()) out.key("exclude").texts(filter.exclude);
  if (!filter.brands.empty()) out.key("brands").texts(filter.brands);
  if (const auto& contents = filter.contents) {
    out.key("contents").begin_object().key("amount").text(contents->amount.to_string());
    out.key("unit").text(kMeasureUnitNames[contents->unit]).end_object();
  }
  if (filter.sort != Sort::kTotal) out.key("sort").text(kSortNames[filter.sort]);
  if (filter.measure) out.key("measure").text(kMeasureUnitNames[*filter.measure]);
  if (const auto& least = filter.least_total) {
    out.key("least_total").begin_object().key("amount").text(least->amount.to_string());
    if (least->currency) out.key("currency").text(least->currency->code());
    out.key("quantity").number(least->quantity).text_if_any("country", least->country);
    out.flag_if_set("net", least->net).end_object();
  }
  return out.end_object().take();
}

Filter read_filter(json::Value source) {
  if (!source.present()) return {};
  return {.exclude = read_phrases(source["exclude"]),
          .brands = read_phrases(source["brands"]),
          .category = std::string(read_text(source["category"], kQueryBytesMax)),
          .whole_category = read_flag(source["whole_category"]),
          .contents = if_present(source["contents"], read_measure),
          .sort = source["sort"].present() ? read_choice(source["sort"], kSortNames) : Sort::kTotal,
          .measure = if_present(source["measure"], read_unit),
          .least_total = if_present(source["least_total"], read_least_total)};
}

}  // namespace pb::wire
