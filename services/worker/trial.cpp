#include "services/worker/trial.h"

#include <future>

#include "common/infra/runtime/quota.h"
#include "services/worker/fetch/secrets.h"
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

Detached read_into(Trial& trial, Source& source, Call& call, std::promise<void>& done) {
  try {
    trial.reading = co_await source.read(call);
  } catch (const SourceError& error) {
    trial.error = error;
  } catch (const std::exception& error) {
    trial.error = SourceError(error.what());
  }
  done.set_value();
}

void hide_secrets(Trial& trial, const std::vector<std::string>& secrets) {
  if (trial.error) trial.error = SourceError(redact(trial.error->what(), secrets), trial.error->status);
  trial.reading.remark = redact(trial.reading.remark, secrets);
  for (Notes::List* list : {&trial.reading.notes.rejected, &trial.reading.notes.warnings}) {
    for (Notes::Note& note : list->kept) note = {redact(note.where, secrets), redact(note.reason, secrets)};
  }
}

}  // namespace

Trial run_trial(const config::Config& settings, const config::Retailer& retailer, const matching::Lexicon& lexicon,
                const Query& query, const std::string& sample_path) {
  Trial trial;
  Catalogue catalogue(lexicon);
  const bool searches_catalogue = retailer.is_catalogue() && !query.text().empty();
  Environment environment(settings, settings.running);
  OwnQuota quota(environment.loop(), retailer.policy.rate_limits);
  const std::unique_ptr<Source> source = make_source(retailer, environment);

  Call call{.query = query, .sample_path = sample_path, .wants_mapping = true};
  call.sink = [&](Offer offer) {
    searches_catalogue ? catalogue.add(offer) : trial.offers.push_back(std::move(offer));
  };
  call.allowance.ask_permit = [&](TimePoint deadline, const std::function<void(bool)>& done) {
    quota.ask(deadline, done);
  };
  if (!retailer.is_catalogue()) call.allowance.deadline = Clock::now() + retailer.policy.timeout;
  std::promise<void> done;
  environment.start();
  environment.loop().post([&] { read_into(trial, *source, call, done); });
  done.get_future().wait();
  environment.stop();

  if (trial.error) {
    trial.offers.clear();
  } else if (searches_catalogue) {
    Shelf shelf;
    catalogue.seal();
    catalogue.search(query, shelf);
    trial.offers = std::move(shelf.offers);
    trial.reading.truncated = trial.reading.truncated || shelf.truncated;
  } else {
    mark_ambiguous_barcodes(trial.offers, lexicon);
  }
  hide_secrets(trial, retailer.secrets);
  return trial;
}

}  // namespace pb::worker
