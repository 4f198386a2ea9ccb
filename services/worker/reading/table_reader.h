#pragma once

#include <memory>
#include <string>
#include <vector>

#include "services/worker/reading/offer_reader.h"

namespace pb::worker {

using tables::Row;

// Reads a CSV file, sheet or query result row by row. Its header is the first row that names a title and a price.
class TableReader {
 public:
  // Titles, notes and empty rows may stand above the header.
  static constexpr std::size_t kRowsAboveHeaderMax = 50;

  // `unit` is what a row is called in messages: "line".
  TableReader(OfferReader& offers, std::string unit);
  ~TableReader();

  static bool is_header(const Row& row, const config::Retailer& retailer);

  void add(const Row& row);
  // Throws if no header was found.
  void finish();

  bool has_header() const { return body_ != nullptr; }
  // Of the header, which must have been found.
  std::size_t width() const;
  // Whether a last row of so many cells must have been cut off.
  bool is_cut_short(std::size_t cells) const;

 private:
  class Header;
  class Body;

  OfferReader& offers_;
  const std::string unit_;
  std::unique_ptr<Body> body_;
  std::size_t rows_above_ = 0;
  // What is wrong with the row that came closest to being a header.
  std::string complaint_ = "it is empty";
  std::size_t closeness_ = 0;
};

}  // namespace pb::worker
