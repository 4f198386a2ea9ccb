#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/infra/tables/row.h"
#include "services/worker/reading/offer_reader.h"

namespace pb::worker {

using tables::Row;

class TableBody;
class TableHeader;

// Reads a CSV file, sheet or query result row by row, on one thread. Its header is the first row that names a title
// and a price. The first rows below it wait until their values have helped to choose the columns.
class TableReader {
 public:
  // `unit` is what a row is called in messages: "line".
  TableReader(OfferReader& offers, std::string unit);
  ~TableReader();

  bool is_header(const Row& row) const;

  void add(const Row& row);
  // For a file's last row, if it has no line ending. It is rejected if it shows signs of having been cut off.
  void add_unended(const Row& row, bool ends_in_quotation);
  // Throws if no header was found, or if several columns could be the price.
  void finish();

  bool has_header() const { return header_ != nullptr; }
  // Of the header.
  std::size_t width() const { return width_; }

 private:
  void look_for_header(const Row& row);
  void start_body(bool last_row_waits = false);
  void note_other_numbers();
  void add_to_body(const Row& row);
  bool is_cut_off(const Row& row) const;

  OfferReader& offers_;
  const std::string unit_;
  std::unique_ptr<TableHeader> header_;
  std::unique_ptr<TableBody> body_;
  std::vector<Row> first_rows_;
  std::size_t width_ = 0;

  std::size_t rows_above_ = 0;
  // What is wrong with the row that came closest to being a header.
  std::string complaint_ = "it is empty";
  std::size_t closeness_ = 0;

  // What all rows so far have had in common, and a cut row would lack.
  std::size_t rows_ = 0;
  bool are_all_full_ = true;
  // How the numbers of the last column end, such as ".00 €"; empty once they differ.
  std::optional<std::string> number_ending_;
};

}  // namespace pb::worker
