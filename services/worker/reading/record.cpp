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
  const auto found = std::ranges::find(names, name_key(attribute), name_key);
  return found == names.end() ? SIZE_MAX : static_cast<std::size_t>(found - names.begin());
}

}  // namespace

std::uint64_t Record::digest() const {
  std::string all;
  for (const Cell& cell : cells.values) all.append(cell.text).push_back('\n');
  for (const Listed& step : breaks) all += cat(step.key, ':', step.price.text, '\n');
  return stable_hash(all);
}

void add_rates(std::vector<Record::Listed>& rates, const Cell& cell, std::string_view header) {
  if (trim(cell.text).empty()) return;
  const bool has_order = contains(header, "(") && contains(header, ":");
  if (!has_order && !starts_group(cell.text)) {
    rates.push_back({.price = cell});
    return;
  }
  for (const std::string_view group : split_groups(cell.text, !has_order || position_in(header, "country") == 0)) {
    const auto parts = split(group, ':');
    const auto part = [&](std::size_t index) { return std::string(index < parts.size() ? parts[index] : ""); };
    if (has_order) {
      rates.push_back(rate_from_members([&](std::string_view name) { return Cell{part(position_in(header, name))}; }));
      continue;
    }
    // Handling and transit times may follow the price, as bare numbers.
    std::size_t price = parts.size() - 1;
    while (price > 3 && (parts[price].empty() || all_digits(parts[price]))) --price;
    rates.push_back({.key = part(0), .price = {part(price)}, .is_regional = price >= 3 && !parts[1].empty()});
  }
}

Record::Listed rate_from_members(const std::function<Cell(std::string_view)>& member) {
  Record::Listed rate{member("country").text};
  for (const std::string_view name : {"price", "cost", "amount", "price_threshold"}) {
    if (rate.price.text.empty()) rate.price = member(name);
  }
  rate.is_regional = std::ranges::any_of(std::array{"region", "postal_code", "location_id", "location_group_name"},
                                         [&](const char* name) { return !member(name).text.empty(); });
  return rate;
}

}  // namespace pb::worker
