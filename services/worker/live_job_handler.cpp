#include "services/worker/index/shortlist.h"
#include "services/worker/job_handler.h"

namespace pb::worker {
namespace {

constexpr std::size_t kUsualOfferCount = 16;
// However long a reply is, no more of its offers are held than these.
constexpr std::size_t kOffersHeldMax = 8 * kOffersPerReplyMax;

// Asks its source for each job.
class LiveJobHandler final : public JobHandler {
 public:
  explicit LiveJobHandler(const Context& context)
      : context_(context), source_(make_source(context.retailer, context.runtime)) {}

  Task<Answer> answer(Query query, CallBudget budget) override {
    Answer answer;
    RetailerReply& reply = answer.reply;
    SourceRequest call{.query = query, .budget = std::move(budget)};
    reply.offers.reserve(kUsualOfferCount);
    call.sink = [&](Offer&& offer) {
      reply.offers.push_back(std::move(offer));
      if (reply.offers.size() == kOffersHeldMax) keep_best(query, reply);
    };
    SourceReport reading = co_await source_->read(call);
    if (const std::string why = reading.notes.why_nothing(); !why.empty()) {
      SourceError error(why, Status::kError, reading.retry_after);
      error.shop_is_healthy = !reading.partial;
      throw error;
    }

    correct_ids(reading.notes.id_corrections, reply.offers);
    reply.terms = context_.retailer.terms;
    reply.observed_at = reading.observed_at;
    reply.truncated = reply.truncated || reading.truncated;
    reply.partial = reading.partial;
    reply.found_by_gtin = reading.found_by_gtin;
    if (reply.offers.size() <= kOffersPerReplyMax) {
      mark_ambiguous_barcodes(reply.offers, context_.lexicon);
    } else {
      const SourceRuntime::Work work = [&](const SourceRuntime::Cancelled& /*cancelled*/) { keep_best(query, reply); };
      co_await context_.runtime.run_blocking(work);
    }
    answer.remark = reading.remark.empty() ? reading.notes.summary_of_rejections() : std::move(reading.remark);
    answer.retry_after = reading.retry_after;
    co_return answer;
  }

  const Health& health() const override { return health_; }

 private:
  void keep_best(const Query& query, RetailerReply& reply) const {
    mark_ambiguous_barcodes(reply.offers, context_.lexicon);
    shorten(matching::Matcher(context_.lexicon, query), utc_now(), reply);
  }

  const Context context_;
  const std::unique_ptr<Source> source_;
  const Health health_;
};

}  // namespace

std::unique_ptr<JobHandler> make_live_job_handler(const JobHandler::Context& context) {
  return std::make_unique<LiveJobHandler>(context);
}

}  // namespace pb::worker
