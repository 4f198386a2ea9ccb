#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "common/domain/offer/offer.h"
#include "services/worker/reading/notes.h"
#include "services/worker/reading/record.h"

namespace pb::worker {

// The owner's corrections to one retailer's offers, from a table. A row names offers by their id, or else by their
// title, and its other cells replace their fields. It does not change once read, so any thread may use it.
class Overrides {
 public:
  struct Row {
    std::string where;
    std::vector<std::pair<Field, Cell>> changes;
  };

  // The file is CSV or a workbook. Throws SourceError for a fault of the whole file. A row or column that cannot be
  // used is left out, with a warning.
  static Overrides read(const std::string& path);

  const std::vector<Row>& rows() const { return rows_; }
  const Notes::List& warnings() const { return warnings_; }

  // The positions of the rows that name the offer. Those by id come last, so that they prevail.
  std::vector<std::size_t> rows_for(const Offer& offer) const;
  // Whether a row names the id, with or without the number that tells apart offers of one id.
  bool names_id_like(std::string_view id) const;

 private:
  class TableVisitor;
  using Index = std::unordered_map<std::string, std::vector<std::size_t>>;

  std::vector<Row> rows_;
  Index by_id_;
  std::unordered_set<std::string> ids_without_number_;
  Index by_title_;
  Notes::List warnings_;
};

// Applies one row. Returns false if the offer is to be skipped. A cell that does not fit the offer adds a warning.
bool apply_override(const Overrides::Row& row, Offer& offer, Notes::List& warnings);

}  // namespace pb::worker
