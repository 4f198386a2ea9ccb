#include "services/worker/reading/record.h"

#include <algorithm>

#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::worker {
namespace {

// "US:" or ":", but not "Shipping:".
bool starts_group(std::string_view text) {
  text = trim(text);
  const std::size_t colon = text.find(':');
  return colon <= 3 && std::ranges::all_of(text.substr(0, colon), is_letter);
}

// A comma may also be a decimal mark, so only one that is followed by a country separates groups.
std::vector<std::string_view> split_groups(std::string_view text, bool country_comes_first) {
  std::vector<std::string_view> groups;
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    if (text[at] != ',' && text[at] != ';') continue;
    if (country_comes_first ? !starts_group(text.substr(at + 1, 8)) : at > 0 && is_digit(text[at - 1])) continue;
    groups.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
    at = 0;
  }
  groups.push_back(text);
  return groups;
}

std::size_t position_in(std::string_view header, std::string_view attribute) {
  const auto names = split(header.substr(header.find('(') + 1), ':');
  return static_cast<std::size_t>(std::ranges::find(names, attribute, name_key) - names.begin());
}

}  // namespace

std::uint64_t Record::digest() const {
  std::string all;
  for (const Cell& cell : cells.values) all.append(cell.text).push_back('\n');
  for (const Listed& step : breaks) all += cat(step.key, ':', step.price.text, '\n');
  return stable_hash(all);
}

void add_shipping(Record& record, const Cell& cell, std::string_view header) {
  if (trim(cell.text).empty()) return;
  const bool has_order = contains(header, "(") && contains(header, ":");
  if (!has_order && !starts_group(cell.text)) {
    record.shipping.push_back({.price = cell});
    return;
  }
  const std::size_t country = has_order ? position_in(header, "country") : 0;
  for (const std::string_view group : split_groups(cell.text, country == 0)) {
    const auto parts = split(group, ':');
    const auto part = [&](std::size_t index) { return std::string(index < parts.size() ? parts[index] : ""); };
    // Handling and transit times may follow the price, as bare numbers.
    std::size_t usual = parts.size() - 1;
    while (usual > 3 && (parts[usual].empty() || all_digits(parts[usual]))) --usual;
    record.shipping.push_back({part(country), {part(has_order ? position_in(header, "price") : usual)}});
  }
}

}  // namespace pb::worker
