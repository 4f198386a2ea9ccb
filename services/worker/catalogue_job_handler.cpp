#include <malloc.h>

#include "common/infra/base/backoff.h"
#include "common/infra/runtime/log.h"
#include "services/worker/index/catalogue.h"
#include "services/worker/job_handler.h"
#include "services/worker/rejected_rows.h"

namespace pb::worker {
namespace {

constexpr Duration kLookInterval = 500ms;
constexpr Millis kFirstRetry = 1s;
constexpr Millis kLongestRetry = 5min;
constexpr std::size_t kShrinkGuardRowsMin = 100;
constexpr Duration kShrinkPatience = 1h;

wire::FeedReport report_on(const Notes& notes) {
  wire::FeedReport report{.rejected = static_cast<std::int64_t>(notes.rejected.count)};
  for (const Notes::Group& group : notes.rejected.commonest(wire::kRejectionReasonsSentMax))
    report.rejections.push_back({group.reason, static_cast<std::int64_t>(group.count), group.example});
  return report;
}

// Holds the last good copy of a source that lists everything, and reads the next without pausing searches.
class CatalogueJobHandler final : public JobHandler {
 public:
  CatalogueJobHandler(const Context& context, AskPermit ask_permit, std::function<void()> health_changed)
      : context_(context),
        source_(make_source(context.retailer, context.runtime)),
        ask_permit_(std::move(ask_permit)),
        health_changed_(std::move(health_changed)),
        timer_(context.runtime.loop(), [this] { look(); }) {
    timer_.set(Clock::now());
  }

  Task<Answer> answer(Query query, CallBudget /*budget*/) override {
    // A refresh may replace the member while this search runs.
    const std::shared_ptr<const Catalogue> catalogue = catalogue_;
    const std::shared_ptr<const RejectedRows> rejected = rejected_;
    if (!catalogue) throw SourceError(health_.problem);
    Answer answer{
        .reply = {.terms = context_.retailer.terms, .observed_at = health_.observed_at.value(), .stale = health_.stale},
        .remark = health_.problem};
    answer.reply.partial = is_partial_;
    answer.reply.too_old = is_too_old();
    answer.reply.failing_since = failing_since_;
    const bool is_truncated = is_truncated_;
    const SourceRuntime::Work work = [&](const SourceRuntime::Cancelled& /*cancelled*/) {
      catalogue->search(query, answer.reply);
      if (const std::string missed = rejected->remark_for(query); !missed.empty())
        answer.remark += (answer.remark.empty() ? "" : "; ") + missed;
    };
    const std::shared_ptr<const IdCorrections> id_corrections = id_corrections_;
    co_await context_.runtime.run_blocking(work);
    correct_ids(*id_corrections, answer.reply.offers);
    answer.reply.truncated = answer.reply.truncated || is_truncated;
    co_return answer;
  }

  const Health& health() const override { return health_; }

  std::optional<wire::FeedReport> feed_report(TimePoint now) const override {
    wire::FeedReport report = rejections_;
    report.offers = static_cast<std::int64_t>(health_.offer_count);
    if (loaded_at_) report.loaded_age = to_millis(now - *loaded_at_);
    if (failed_at_) {
      report.failure_age = to_millis(now - *failed_at_);
      report.retry_in = to_millis(next_refresh_ - now);
    }
    return report;
  }

  void stop_refreshing() override { timer_.cancel(); }

 private:
  bool is_too_old() const {
    const auto* feed = std::get_if<config::FeedSettings>(&context_.retailer.source);
    return feed != nullptr && feed->stale_after > 0s && written_at_ && utc_now() - *written_at_ > feed->stale_after;
  }

  void look() {
    timer_.set_after(kLookInterval);
    if (!health_.refreshing && (Clock::now() >= next_refresh_ || source_->has_changed())) refresh();
  }

  Detached refresh() {
    health_.refreshing = true;
    try {
      co_await load();
    } catch (const SourceError& error) {
      on_failure(error);
    } catch (const std::exception& error) {
      on_failure(SourceError(error.what()));
    }
    health_.refreshing = false;
    health_changed_();
  }

  Task<bool> load() {
    auto fresh = std::make_shared<Catalogue>(context_.lexicon);
    SourceRequest call{.budget = {.ask_permit = ask_permit_}, .known_version = version_};
    call.accepts_saved_copy = std::exchange(is_first_load_, false);
    Offer last;
    call.sink = [&](Offer&& offer) { fresh->add(last = std::move(offer)); };
    const SourceReport reading = co_await source_->read(call);
    if (!reading.unchanged) {
      rejections_ = report_on(reading.notes);
      throw_unless_fit(reading.notes);
      std::shared_ptr<const RejectedRows> rejected;
      bool is_cut = false;
      const SourceRuntime::Work seal = [&](const SourceRuntime::Cancelled& /*cancelled*/) {
        fresh->seal();
        rejected = std::make_shared<const RejectedRows>(context_.lexicon, reading.notes.rejected);
        is_cut = reading.notes.ends_in_price && has_lost_digits(last);
      };
      co_await context_.runtime.run_blocking(seal);
      if (is_cut) throw SourceError("the new copy ends in the middle of a row");
      rejected_ = std::move(rejected);
      adopt(std::move(fresh), reading);
    }
    health_.ready = true;
    health_.stale = false;
    health_.problem = remark_;
    health_.observed_at = reading.observed_at;
    failing_since_.reset();
    failed_at_.reset();
    shrunk_since_.reset();
    retry_.reset();
    next_refresh_ = Clock::now() + std::max<Duration>(context_.retailer.refresh, reading.retry_after.value_or(0ms));
    if (reading.is_saved_copy) resume_schedule(reading.observed_at);
    if (reading.save_copy) co_await save_copy(reading);
    // Reading leaves much freed memory behind, which the allocator would otherwise keep.
    malloc_trim(0);
    co_return true;
  }

  // A copy from an earlier run is refreshed when that run would have done it. If that time has passed, it is stale.
  void resume_schedule(UtcTime confirmed_at) {
    const UtcTime due = confirmed_at + context_.retailer.refresh;
    next_refresh_ = Clock::now() + (due - utc_now());
    health_.stale = due < utc_now();
    if (health_.stale) failing_since_ = due;
  }

  Task<bool> save_copy(const SourceReport& reading) {
    Result<void> saved;
    const SourceRuntime::Work work = [&](const SourceRuntime::Cancelled& /*cancelled*/) {
      saved = reading.save_copy();
    };
    co_await context_.runtime.run_blocking(work);
    if (!saved && !cannot_save_) {
      log::warning("cannot keep a download; set `state_dir` to a folder that can be written",
                   {{"retailer", context_.retailer.name}, {"error", saved.error().message}});
    }
    cannot_save_ = !saved;
    co_return true;
  }

  void throw_unless_fit(const Notes& notes) {
    if (const std::string why = notes.why_nothing(); !why.empty()) {
      // It was read, so searches should get this as its answer rather than "no worker".
      health_.ready = true;
      throw SourceError(why);
    }
    if (health_.offer_count == 0) return;
    if (notes.offer_count == 0) throw SourceError("the new copy is empty");
    if (notes.cut_off) throw SourceError("the new copy ends in the middle of a row");
    throw_if_newly_shrunk(notes.offer_count);
  }

  // An export that broke off looks like a small feed. One that stays small is believed in the end.
  void throw_if_newly_shrunk(std::size_t offers) {
    const std::size_t before = health_.offer_count;
    if (before < kShrinkGuardRowsMin || offers * 100 >= before * context_.retailer.keep_at_least_percent) return;
    if (!shrunk_since_) shrunk_since_ = Clock::now();
    if (Clock::now() - *shrunk_since_ >= kShrinkPatience) return;
    throw SourceError(cat("the new copy shrank from ", before, " offers to ", offers,
                          "; it is taken after an hour, or at once with `keep_at_least_percent = 0`"));
  }

  // Whether the offer's price is the start of the one that it has in the last good copy, as 14 is of 149.
  bool has_lost_digits(const Offer& offer) const {
    if (!catalogue_ || !offer.price) return false;
    RetailerReply before;
    catalogue_->search({offer.title}, before);
    const auto same = std::ranges::find(before.offers, offer.id, &Offer::id);
    return same != before.offers.end() && same->price > offer.price &&
           same->price->to_string().starts_with(offer.price->to_string());
  }

  void adopt(std::shared_ptr<const Catalogue> fresh, const SourceReport& reading) {
    catalogue_ = std::move(fresh);
    id_corrections_ = std::make_shared<const IdCorrections>(reading.notes.id_corrections);
    loaded_at_ = Clock::now();
    version_ = reading.version;
    written_at_ = reading.written_at;
    is_partial_ = reading.partial || reading.notes.cut_off;
    is_truncated_ = reading.truncated || is_partial_;
    remark_ = reading.remark;
    health_.offer_count = catalogue_->size();
    log::info("loaded", {{"retailer", context_.retailer.name}, {"offers", cat(catalogue_->size())}});
    if (reading.notes.rejected.count == 0) return;
    log::warning("some rows were rejected; `pricebuster check` lists them",
                 {{"retailer", context_.retailer.name}, {"detail", reading.notes.summary_of_rejections()}});
  }

  void on_failure(const SourceError& error) {
    const std::string problem = error.what();
    if (problem != health_.problem)
      log::warning("cannot load", {{"retailer", context_.retailer.name}, {"error", problem}});
    health_.problem = problem;
    health_.stale = catalogue_ != nullptr;
    if (!failing_since_) failing_since_ = utc_now();
    failed_at_ = Clock::now();
    const Duration wait = std::min<Duration>(retry_.next(), context_.retailer.refresh);
    next_refresh_ = Clock::now() + std::max<Duration>(wait, error.retry_after.value_or(0ms));
  }

  const Context context_;
  const std::unique_ptr<Source> source_;
  const AskPermit ask_permit_;
  const std::function<void()> health_changed_;
  Timer timer_;
  std::shared_ptr<const Catalogue> catalogue_;
  std::shared_ptr<const IdCorrections> id_corrections_;
  std::shared_ptr<const RejectedRows> rejected_;
  std::string version_;
  std::string remark_;
  std::optional<UtcTime> written_at_;
  bool is_truncated_ = false;
  bool is_partial_ = false;
  bool is_first_load_ = true;
  bool cannot_save_ = false;
  std::optional<UtcTime> failing_since_;
  std::optional<TimePoint> loaded_at_;
  std::optional<TimePoint> failed_at_;
  std::optional<TimePoint> shrunk_since_;
  // Of the copy that was last read, even if it was refused.
  wire::FeedReport rejections_;
  Health health_{.ready = false};
  TimePoint next_refresh_ = TimePoint::min();
  Backoff retry_{kFirstRetry, kLongestRetry};
};

}  // namespace

std::unique_ptr<JobHandler> make_catalogue_job_handler(const JobHandler::Context& context, AskPermit ask_permit,
                                                       std::function<void()> health_changed) {
  return std::make_unique<CatalogueJobHandler>(context, std::move(ask_permit), std::move(health_changed));
}

}  // namespace pb::worker
