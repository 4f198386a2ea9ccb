#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/config/mapping.h"
#include "services/worker/reading/column_choice.h"
#include "services/worker/reading/item.h"

namespace pb::worker {

// Which column gives which field: as the user's mapping says, and otherwise going by the columns' names and values.
// It does not change once made, so any thread may use it.
class Layout {
 public:
  using Options = ColumnOptions;

  Layout(config::Mapping mapping, const std::vector<Column>& columns, const Options& options)
      : choice_(choose_columns(std::move(mapping), columns, options)) {}

  bool has_title() const { return choice_.mapping.covers(Field::kTitle); }
  bool has_price() const;
  bool reads(const std::string& path) const;
  // Where several columns could be the price, a message that asks the user to choose; else empty.
  const std::string& doubt() const { return choice_.doubt; }
  const std::vector<UnreadColumn>& unread() const { return choice_.unread; }
  // The message for a layout that lacks its title or price.
  std::string complaint(const std::vector<Column>& columns) const;

  // Overwrites every field of the record.
  void fill(const Item& item, Record& record) const;
  // Each field with what it is read from.
  std::vector<std::pair<std::string, std::string>> describe() const;

 private:
  ColumnChoice choice_;
};

}  // namespace pb::worker
