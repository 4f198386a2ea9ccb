#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/config/mapping.h"
#include "common/domain/money/money.h"
#include "services/worker/reading/item.h"

namespace pb::worker {

// Which column gives which field: as the user's mapping says, and otherwise going by the usual names.
class Layout {
 public:
  struct Options {
    std::optional<Currency> currency;
    // A price list often has no name but its "Description". In a product feed that is a long text.
    bool description_may_be_title = false;
  };

  Layout(config::Mapping mapping, const std::vector<Column>& columns, const Options& options);

  bool has_title() const { return mapping_.covers(Field::kTitle); }
  bool has_price() const { return mapping_.covers(Field::kPrice) || mapping_.covers(Field::kPriceBreaks); }
  // Where several columns could be the price, a message that asks the user to choose; else empty.
  const std::string& doubt() const { return doubt_; }
  // The message for a layout that lacks its title or price.
  std::string complaint(const std::vector<Column>& columns) const;

  // Overwrites every field of the record.
  void fill(const Item& item, Record& record) const;
  // Each field with what it is read from.
  std::vector<std::pair<std::string, std::string>> describe() const;

 private:
  // Removes the column with the earliest of `names` from `spare`, and reads `field` from it.
  void take(Field field, std::span<const std::string> names, std::vector<Column>& spare);
  void choose_price(const std::vector<Column>& spare, const Options& options);

  config::Mapping mapping_;
  std::vector<Column> shipping_;
  std::string doubt_;
};

}  // namespace pb::worker
