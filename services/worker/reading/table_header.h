#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/config/retailer.h"
#include "services/worker/reading/known_format.h"
#include "services/worker/reading/layout.h"

namespace pb::worker {

using tables::Row;

// A rule's path that starts so reads the row's parent.
inline constexpr std::string_view kParentPrefix = "item:";

// What one row would mean if it were a table's header. The retailer must outlive it.
class TableHeader {
 public:
  TableHeader(const Row& row, const config::Retailer& retailer);

  // Whether it names a title, a price and every column of the retailer's mapping.
  bool fits() const;
  // Why it does not fit.
  std::string complaint() const;
  // Higher for a row that is more like a header.
  std::size_t closeness() const { return closeness_; }

  // Chooses the columns again, going also by their values in the table's first rows.
  void judge_by(std::span<const Row> rows);

  const Layout& layout() const { return layout_; }
  // Null if the table is in no known format.
  const KnownFormat* format() const { return format_; }
  const std::vector<std::string>& names() const { return names_; }
  // Of the column that a rule's path reads; SIZE_MAX if there is none.
  std::size_t position(std::string_view path) const;

 private:
  std::vector<Column> columns() const;
  Layout choose(const std::vector<Column>& columns) const;

  const config::Retailer& retailer_;
  const std::vector<std::string> names_;
  const KnownFormat* const format_;
  // The names as name_key() writes them, or as the format's rules do.
  const std::vector<std::string> keys_;
  Layout layout_;
  std::vector<std::string> lacking_;
  std::size_t closeness_ = 0;
};

// Without outer spaces, or the apostrophe that exports put before what a spreadsheet would take for a formula.
Cell cell_at(const Row& row, std::size_t position);

}  // namespace pb::worker
