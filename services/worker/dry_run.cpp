#include "services/worker/dry_run.h"

#include <future>

#include "common/infra/runtime/quota.h"
#include "services/worker/index/catalogue.h"
#include "services/worker/index/shortlist.h"

namespace pb::worker {
namespace {

// Keeps the retailer's rate limit where no broker does.
class OwnQuota {
 public:
  OwnQuota(EventLoop& loop, const std::vector<RateLimit>& limits) : loop_(loop) { quota_.set_limits(limits); }

  void ask(TimePoint deadline, const std::function<void(bool)>& done) {
    const TimePoint now = Clock::now();
    const TimePoint turn = std::max(quota_.turn(0, now), last_turn_);
    const bool granted = turn < deadline;
    if (granted) quota_.record(last_turn_ = turn);
    timers_.emplace_back(loop_, [done, granted] { done(granted); }).set(granted ? turn : now);
  }

 private:
  EventLoop& loop_;
  Quota quota_{50ms};
  TimePoint last_turn_;
  std::list<Timer> timers_;
};

Detached read_into(DryRun& run, Source& source, SourceRequest& call, std::promise<void>& done) {
  try {
    run.reading = co_await source.read(call);
  } catch (const SourceError& error) {
    run.error = error;
  }
  done.set_value();
}

}  // namespace

DryRun dry_run(const config::Config& settings, const config::Retailer& retailer, const matching::Lexicon& lexicon,
               const Query& query, const std::string& sample_path, std::size_t offers_max) {
  DryRun run;
  Catalogue catalogue(lexicon);
  const bool searches_catalogue = retailer.is_catalogue() && !query.text().empty();
  SourceRuntime runtime(settings, settings.running);
  OwnQuota quota(runtime.loop(), retailer.policy.rate_limits);
  const std::unique_ptr<Source> source = make_source(retailer, runtime);

  SourceRequest call{.query = query, .sample_path = sample_path, .wants_mapping = true};
  call.sink = [&](Offer&& offer) {
    if (searches_catalogue) {
      catalogue.add(offer);
    } else if (run.offers.size() < offers_max) {
      run.offers.push_back(std::move(offer));
    }
  };
  call.budget.ask_permit = [&](TimePoint deadline, const std::function<void(bool)>& done) {
    quota.ask(deadline, done);
  };
  if (!retailer.is_catalogue()) call.budget.deadline = Clock::now() + retailer.policy.timeout;
  std::promise<void> done;
  runtime.start();
  runtime.loop().post([&] { read_into(run, *source, call, done); });
  done.get_future().wait();
  runtime.stop();

  if (run.error) {
    run.offers.clear();
  } else if (searches_catalogue) {
    RetailerReply reply;
    catalogue.seal();
    catalogue.search(query, reply);
    run.offers = std::move(reply.offers);
    run.reading.truncated = run.reading.truncated || reply.truncated;
  } else {
    mark_ambiguous_barcodes(run.offers, lexicon);
  }
  correct_ids(run.reading.notes.id_corrections, run.offers);
  return run;
}

}  // namespace pb::worker
