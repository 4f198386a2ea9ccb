#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "common/config/retailer.h"
#include "services/worker/reading/conversion.h"
#include "services/worker/reading/notes.h"

namespace pb::worker {

using OfferSink = std::function<void(Offer&&)>;

// Turns the records of one file or reply into offers with unique ids, in their order, on one thread.
// Records that give the same offer give it once.
// A price such as "1.226" waits until the other prices have shown which mark is the decimal one.
class OfferReader {
 public:
  OfferReader(const config::Retailer& retailer, std::string base_url, OfferSink sink);

  const config::Retailer& retailer() const { return retailer_; }
  Notes& notes() { return notes_; }

  void add(const Record& record);
  // For a page that says that its product is sold out, and names no price.
  void add_sold_out(Record record);
  // Takes a value that is no price, such as a weight, as a hint at the decimal mark.
  void note_number(std::string_view text);
  // For a format that prescribes the mark. The retailer's `locale` comes first.
  void assume_decimal_mark(char mark);
  Notes finish();

 private:
  void deliver(const Record& record, Converted& converted);
  void release_waiting();
  void make_id_unique(Offer& offer);

  const config::Retailer& retailer_;
  const std::string base_url_;
  const OfferSink sink_;
  PriceContext context_;
  MarkEvidence evidence_;
  MarkEvidence other_numbers_;
  std::vector<Record> waiting_;
  DerivedIds derived_ids_{'#'};
  // How often each stated id has been seen, by its hash.
  std::unordered_map<std::uint64_t, std::uint32_t> ids_;
  std::unordered_set<std::uint64_t> digests_;
  Notes notes_;
};

}  // namespace pb::worker
