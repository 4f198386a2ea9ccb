#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "common/domain/offer/field.h"
#include "common/infra/tables/row.h"

namespace pb::worker {

using tables::Cell;

// What a source says of one offer, sorted into fields but not yet understood.
struct Record {
  // A price for a quantity, or for a country.
  struct Listed {
    std::string key;
    Cell price;
    // Of shipping: the offer does not go to this country.
    bool is_excluded = false;
    // A shipping rate that holds in only a part of its country.
    bool is_regional = false;
  };

  PerField<Cell> cells;
  std::vector<Listed> breaks;
  std::vector<Listed> shipping;
  std::vector<Listed> free_shipping_from;
  // "line 12"
  std::string where;

  Cell& operator[](Field field) { return cells[field]; }
  const Cell& operator[](Field field) const { return cells[field]; }
  // Equal for records that say the same.
  std::uint64_t digest() const;
};

// Adds the rates of a cell such as "4.95", or in Google's form "US:NY:Ground:6.00 USD,CA:::9.00 USD".
// `header` may give another order, as "shipping(country:price)" does.
void add_rates(std::vector<Record::Listed>& rates, const Cell& cell, std::string_view header = {});
inline void add_shipping(Record& record, const Cell& cell, std::string_view header = {}) {
  add_rates(record.shipping, cell, header);
}

// A rate that is given as named members, such as "country", "region" and "price".
Record::Listed rate_from_members(const std::function<Cell(std::string_view)>& member);

}  // namespace pb::worker
