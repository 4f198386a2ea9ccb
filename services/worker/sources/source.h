#pragma once

#include <memory>
#include <optional>
#include <string>

#include "common/domain/offer/query.h"
#include "services/worker/fetch/call_budget.h"
#include "services/worker/reading/offer_reader.h"
#include "services/worker/reading/source_error.h"
#include "services/worker/sources/source_runtime.h"

namespace pb::worker {

// One request to a source.
struct SourceRequest {
  // A catalogue lists everything, whatever the query.
  Query query;
  CallBudget budget;
  // It may be called on a thread of the pool, but never on two at once.
  OfferSink sink;
  // Of the copy that the caller already has.
  std::string known_version;
  // A file that stands in for the network's reply.
  std::string sample_path;
  // Whether the notes should say which field came from where.
  bool wants_mapping = false;
};

// What a call gave, besides its offers.
struct SourceReport {
  Notes notes;
  UtcTime observed_at = utc_now();
  std::string version;
  // The known version is still current, so no offer was read.
  bool unchanged = false;
  bool truncated = false;
  bool found_by_gtin = false;
  // Something to tell the user, although the call succeeded. It may still hold secrets.
  std::string remark;
  std::optional<Millis> retry_after;

  // Keeps the offers read so far, although the rest could not be had.
  void cut_short(const SourceError& error) {
    truncated = true;
    if (remark.empty()) remark = error.what();
    if (error.retry_after) retry_after = error.retry_after;
  }
};

// A retailer's offers, on request. It runs on the runtime's loop, and may have many calls under way.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  // Throws SourceError.
  virtual Task<SourceReport> read(SourceRequest& call) = 0;
  // Asked twice a second of a catalogue: whether to read it ahead of its next refresh.
  virtual bool has_changed() { return false; }
};

// The retailer and the runtime must outlive the source.
std::unique_ptr<Source> make_source(const config::Retailer& retailer, SourceRuntime& runtime);

// The sample of a call, as a reply.
http::Fetched sample_reply(const SourceRequest& call);

}  // namespace pb::worker
