#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "common/domain/offer/query.h"
#include "common/infra/base/result.h"
#include "services/worker/fetch/call_budget.h"
#include "services/worker/reading/offer_reader.h"
#include "services/worker/reading/source_error.h"
#include "services/worker/sources/source_runtime.h"

namespace pb::worker {

// One request to a source.
struct SourceRequest {
  // A catalogue lists everything, whatever the query. A source may rephrase it, and may replace the sink.
  Query query;
  CallBudget budget;
  // It may be called on a thread of the pool, but never on two at once.
  OfferSink sink;
  // Of the copy that the caller already has.
  std::string known_version;
  // A download that an earlier run has kept will do, if there is one.
  bool accepts_saved_copy = false;
  // A file that stands in for the network's reply.
  std::string sample_path;
  // Whether the notes should say which field came from where.
  bool wants_mapping = false;
  // The access tokens that the source has sent for this call. They are as secret as the configured credentials.
  std::vector<std::string> tokens;
};

// What a call gave, besides its offers.
struct SourceReport {
  Notes notes;
  UtcTime observed_at = utc_now();
  std::string version;
  // The known version is still current, so no offer was read.
  bool unchanged = false;
  // The offers are those of a download that an earlier run has kept.
  bool is_saved_copy = false;
  // Keeps this download for later runs, once it has proved good. It blocks, and may be empty.
  std::function<Result<void>()> save_copy;
  // When a feed's file was written, if that is known.
  std::optional<UtcTime> written_at;
  // The source has more than was read.
  bool truncated = false;
  // A part of what should have been read failed.
  bool partial = false;
  bool found_by_gtin = false;
  // Something to tell the user, although the call succeeded.
  std::string remark;
  std::optional<Millis> retry_after;

  // Keeps the offers read so far, although the rest could not be had.
  void cut_short(const SourceError& error) {
    truncated = partial = true;
    if (remark.empty()) remark = error.what();
    if (error.retry_after) retry_after = error.retry_after;
  }
};

// A retailer's offers, on request. A job handler owns it and calls it on the runtime's loop, with many calls under way.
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
  // Of a live source: text that is equal for two queries if it would ask its shop the same.
  virtual std::string request_for(const Query& /*query*/) const { return {}; }
};

// No offer, report or error of this source holds a secret. The retailer and the runtime must outlive it.
std::unique_ptr<Source> make_source(const config::Retailer& retailer, SourceRuntime& runtime);

// The sample of a call, as a reply.
http::Fetched sample_reply(const SourceRequest& call);

}  // namespace pb::worker
