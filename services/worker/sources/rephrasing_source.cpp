#include <unordered_set>
#include <utility>

#include "services/worker/fetch/query_forms.h"
#include "services/worker/sources/kinds.h"

namespace pb::worker {
namespace {

// Asks a live source for each form of a query in turn, until one finds something.
class RephrasingSource final : public Source {
 public:
  RephrasingSource(const config::QueryStyle& style, std::unique_ptr<Source> inner)
      : style_(style), inner_(std::move(inner)) {}

  Task<SourceReport> read(SourceRequest& call) override {
    QueryForms forms = call.sample_path.empty() ? forms_of(call.query, style_) : QueryForms();
    return forms.forms.empty() ? inner_->read(call) : read_forms(std::move(forms), call);
  }

 private:
  Task<SourceReport> read_forms(QueryForms forms, SourceRequest& call) {
    std::unordered_set<std::string> ids;
    const OfferSink sink = std::move(call.sink);
    call.sink = [&](Offer&& offer) {
      if (ids.insert(offer.id).second) sink(std::move(offer));
    };
    SourceReport report;
    std::unordered_set<std::string> asked;
    for (const Query& form : forms.forms) {
      if (!asked.insert(inner_->request_for(form)).second) continue;
      call.query = form;
      call.budget.is_optional = asked.size() > 1;
      try {
        SourceReport next = co_await inner_->read(call);
        merge(std::move(next), report, &form == &forms.forms.back());
      } catch (const SourceError& error) {
        if (asked.size() == 1) throw;
        report.cut_short(error);
      }
      if (report.partial || report.retry_after || (!ids.empty() && !(forms.are_parts && report.truncated))) break;
    }
    report.notes.offer_count = ids.size();
    co_return report;
  }

  static void merge(SourceReport next, SourceReport& report, bool is_whole_phrase) {
    if (next.notes.offer_count == 0 && next.notes.rejected.count == 0 && !report.notes.format.empty()) return;
    // The whole phrase finds less than any of its words, so it cannot make up for their results being cut off.
    next.truncated = next.truncated || (is_whole_phrase && report.truncated);
    report = std::move(next);
  }

  const config::QueryStyle& style_;
  const std::unique_ptr<Source> inner_;
};

}  // namespace

std::unique_ptr<Source> with_query_forms(const config::QueryStyle& style, std::unique_ptr<Source> source) {
  return std::make_unique<RephrasingSource>(style, std::move(source));
}

}  // namespace pb::worker
