#pragma once

#include <functional>
#include <memory>
#include <string>

#include "common/domain/matching/lexicon.h"
#include "common/domain/offer/retailer_reply.h"
#include "proto/messages.h"
#include "services/worker/sources/source.h"

namespace pb::worker {

// Answers one retailer's jobs: by asking its source each time, or from a catalogue that it keeps fresh.
// A WorkerLoop owns it, and calls it on the runtime's loop only.
class JobHandler {
 public:
  struct Answer {
    RetailerReply reply;
    std::string remark;
    std::optional<Millis> retry_after;
  };
  struct Health {
    bool ready = true;
    bool stale = false;
    bool refreshing = false;
    std::string problem;
    // Of a catalogue.
    std::optional<UtcTime> observed_at;
    std::size_t offer_count = 0;
  };
  struct Context {
    const config::Retailer& retailer;
    SourceRuntime& runtime;
    const matching::Lexicon& lexicon;
  };

  JobHandler() = default;
  JobHandler(const JobHandler&) = delete;
  JobHandler& operator=(const JobHandler&) = delete;
  virtual ~JobHandler() = default;

  // Throws SourceError.
  virtual Task<Answer> answer(Query query, CallBudget budget) = 0;
  virtual const Health& health() const = 0;
  // Nothing for a live source.
  virtual std::optional<wire::FeedReport> feed_report(TimePoint /*now*/) const { return std::nullopt; }
  virtual void stop_refreshing() {}
};

std::unique_ptr<JobHandler> make_live_job_handler(const JobHandler::Context& context);
// It starts loading at once. `ask_permit` serves its refreshes, and `health_changed` is called after each.
std::unique_ptr<JobHandler> make_catalogue_job_handler(const JobHandler::Context& context, AskPermit ask_permit,
                                                       std::function<void()> health_changed);

}  // namespace pb::worker
