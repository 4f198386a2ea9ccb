#include <utility>

#include "services/worker/fetch/redactor.h"
#include "services/worker/sources/kinds.h"

namespace pb::worker {
namespace {

// The one place where secrets are removed. Whatever a worker sends, logs or prints of a retailer comes out of its
// source as an offer, a report or an error, and so passes through here.
class RedactingSource final : public Source {
 public:
  RedactingSource(const config::Retailer& retailer, std::unique_ptr<Source> inner)
      : secrets_(retailer.secrets), inner_(std::move(inner)), redactor_(secrets_) {}

  Task<SourceReport> read(SourceRequest& call) override {
    CallRedactor current{*this, call};
    const OfferSink sink = std::move(call.sink);
    call.sink = [&sink, &current](Offer&& offer) {
      current.get().clean(offer);
      sink(std::move(offer));
    };
    try {
      SourceReport report = co_await inner_->read(call);
      redact(report, current);
      co_return report;
    } catch (const SourceError& error) {
      SourceError redacted(current.get().message(error.what()), error.status, error.retry_after);
      redacted.shop_is_healthy = error.shop_is_healthy;
      throw redacted;
    } catch (const std::exception& error) {
      throw SourceError(current.get().message(error.what()));
    }
  }

  bool has_changed() override { return inner_->has_changed(); }

 private:
  // Also knows the tokens that one call has used so far.
  struct CallRedactor {
    const RedactingSource& source;
    const SourceRequest& call;
    std::optional<Redactor> with_tokens;
    std::size_t token_count = 0;

    const Redactor& get() {
      if (std::exchange(token_count, call.tokens.size()) != call.tokens.size())
        with_tokens.emplace(source.secrets_, call.tokens);
      return with_tokens ? *with_tokens : source.redactor_;
    }
  };

  static void redact(SourceReport& report, CallRedactor& redactor) {
    const auto hide_in = [&](std::string& text) {
      if (!text.empty()) text = redactor.get().message(std::move(text));
    };
    hide_in(report.remark);
    report.notes.for_each_text(hide_in);
  }

  const config::Secrets& secrets_;
  const std::unique_ptr<Source> inner_;
  const Redactor redactor_;
};

}  // namespace

std::unique_ptr<Source> without_secrets(const config::Retailer& retailer, std::unique_ptr<Source> source) {
  return std::make_unique<RedactingSource>(retailer, std::move(source));
}

}  // namespace pb::worker
