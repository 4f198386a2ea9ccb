#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "services/worker/reading/offer_reader.h"
#include "services/worker/reading/table_header.h"

namespace pb::worker {

// Turns the rows below a header into records, and joins each variant to its parent. A TableReader owns it.
class TableBody final : public Item {
 public:
  // The header and the reader must outlive it. `unit` is what a row is called in messages: "line".
  TableBody(const TableHeader& header, OfferReader& offers, std::string unit);

  void add(const Row& row);
  void reject(const Row& row, std::string reason);
  void finish();

  Cell at(std::string_view path) const override;

 private:
  struct Parent {
    // Its cells in the columns of `inherited_`.
    std::vector<Cell> cells;
    bool has_variants = false;
  };

  bool remember_if_parent();
  bool find_parent();
  void note_variant();
  void fill_record();
  void emit();

  const TableHeader& header_;
  const KnownFormat* const format_;
  OfferReader& offers_;
  const std::string unit_;
  mutable std::map<std::string, std::size_t, std::less<>> positions_;
  // The columns that variants read from their parent.
  std::vector<std::size_t> inherited_;
  std::unordered_map<std::string, Parent> parents_;
  // Variants whose parent has not come yet, and parents that are offers unless a variant comes.
  std::vector<Row> orphans_;
  std::vector<std::pair<const Parent*, Row>> yielding_;
  const Row* row_ = nullptr;
  Parent* parent_ = nullptr;
  Record record_;
};

}  // namespace pb::worker
