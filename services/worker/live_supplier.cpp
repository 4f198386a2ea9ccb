#include "services/worker/index/shortlist.h"
#include "services/worker/supplier.h"

namespace pb::worker {
namespace {

constexpr std::size_t kUsualOfferCount = 16;

class LiveSupplier final : public Supplier {
 public:
  explicit LiveSupplier(const Context& context)
      : context_(context), source_(make_source(context.retailer, context.environment)) {}

  Task<Answer> answer(Query query, Allowance allowance) override {
    Answer answer;
    Shelf& shelf = answer.shelf;
    Call call{.query = std::move(query), .allowance = std::move(allowance)};
    shelf.offers.reserve(kUsualOfferCount);
    call.sink = [&](Offer offer) { shelf.offers.push_back(std::move(offer)); };
    Reading reading = co_await source_->read(call);
    if (const std::string why = reading.notes.why_nothing(); !why.empty()) throw SourceError(why);

    shelf.terms = context_.retailer.terms;
    shelf.observed_at = reading.observed_at;
    shelf.truncated = reading.truncated;
    shelf.found_by_gtin = reading.found_by_gtin;
    if (shelf.offers.size() <= kOffersPerReplyMax) {
      mark_ambiguous_barcodes(shelf.offers, context_.lexicon);
    } else {
      const Environment::Work work = [&](const Environment::Cancelled& /*cancelled*/) { keep_best(call.query, shelf); };
      co_await context_.environment.run_blocking(work);
    }
    answer.remark = reading.remark.empty() ? reading.notes.summary_of_rejections() : std::move(reading.remark);
    answer.retry_after = reading.retry_after;
    co_return answer;
  }

  const Health& health() const override { return health_; }

 private:
  void keep_best(const Query& query, Shelf& shelf) const {
    mark_ambiguous_barcodes(shelf.offers, context_.lexicon);
    const matching::Matcher matcher(context_.lexicon, query);
    std::vector<Candidate> candidates;
    candidates.reserve(shelf.offers.size());
    for (Offer& offer : shelf.offers) candidates.push_back(judge(std::move(offer), matcher, shelf.found_by_gtin));
    shortlist(std::move(candidates), shelf);
  }

  const Context context_;
  const std::unique_ptr<Source> source_;
  const Health health_;
};

}  // namespace

std::unique_ptr<Supplier> make_live_supplier(const Supplier::Context& context) {
  return std::make_unique<LiveSupplier>(context);
}

}  // namespace pb::worker
