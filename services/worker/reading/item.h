#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "common/config/mapping.h"
#include "services/worker/reading/column.h"

namespace pb::worker {

// A row, JSON value or XML element, as the rules of a mapping see it.
class Item {
 public:
  Item() = default;
  Item(const Item&) = delete;
  Item& operator=(const Item&) = delete;
  virtual ~Item() = default;

  // Empty if there is nothing at the path.
  virtual Cell at(std::string_view path) const = 0;
  // Whether the path has a value that is neither false nor zero.
  virtual bool affirms(std::string_view path) const;
  // Visits the elements of the list at `path`. A lone value counts as a list of one.
  virtual void for_each(std::string_view /*path*/, const std::function<void(const Item&)>& /*visit*/) const {}
  // Adds the shipping rates or thresholds at `column` to the list, in whatever shape they have.
  virtual void read_rates(const Column& column, std::vector<Record::Listed>& rates) const {
    add_rates(rates, at(column.path), column.name);
  }
};

bool holds(const config::Test& test, const Item& item);
bool any_holds(const std::vector<config::Test>& tests, const Item& item);
Cell evaluate(const config::Rule& rule, const Item& item);

}  // namespace pb::worker
