#include "services/lib/search/rate_source.h"

#include "common/config/node.h"
#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "common/infra/runtime/files.h"

namespace pb::search {
namespace {

constexpr auto kFileCheckInterval = 1s;
// Searches wait for the first fetch, so it gives up sooner.
constexpr auto kFirstFetchTimeout = 3s;
constexpr auto kFetchTimeout = 20s;
constexpr Millis kFirstRetry = 1s;
constexpr Millis kLongestRetry = 1min;
constexpr int kRateRedirectsMax = 5;
// Somewhere it is tomorrow already.
constexpr auto kDateLeadMax = 24h;

std::string day_of(UtcTime time) { return format_utc(time).substr(0, 10); }

std::optional<std::string> redirect_of(const std::string& url, const http::Fetched& fetched) {
  if (fetched.status / 100 != 3 || fetched.header("Location").empty()) return std::nullopt;
  auto next = http::resolve_url(url, fetched.header("Location"));
  // Rates decide winners, so a verified address must not hand over to one that anyone on the way can change.
  if (next && to_lower(url).starts_with("https:") && !next->starts_with("https:")) return std::nullopt;
  return next;
}

}  // namespace

RateSource::RateSource(config::Search settings)
    : settings_(std::move(settings)),
      is_url_(http::is_web_url(settings_.rates)),
      retry_(kFirstRetry, std::min<Millis>(settings_.rates_refresh, kLongestRetry)),
      has_tried_(!is_url_) {
  publish();
  if (settings_.rates.empty() || is_url_) return;
  if (const auto loaded = load_file(); !loaded)
    throw config::ConfigError(cat("`search.rates`: ", settings_.rates, ": ", loaded.error().message));
}

void RateSource::on_start() {
  if (settings_.rates.empty()) return;
  if (!is_url_) timer_.set_after(kFileCheckInterval);
  loop_.start();
}

void RateSource::reconfigure(const config::Search& settings) {
  if (!settings.rates.empty()) loop_.start();
  loop_.call([&] {
    const config::Search before = std::exchange(settings_, settings);
    if (settings_.rates != before.rates) {
      change_source();
    } else if (is_url_ && has_tried_ && settings_.rates_refresh < before.rates_refresh) {
      timer_.set_after(settings_.rates_refresh);
    }
    publish();
  });
}

void RateSource::change_source() {
  ++source_number_;
  is_url_ = http::is_web_url(settings_.rates);
  retry_.reset();
  timer_.cancel();
  file_version_.clear();
  const bool is_needed = std::exchange(date_, std::nullopt).has_value() || !awaiting_first_.empty();
  if (is_url_) {
    has_tried_ = is_needed && awaiting_first_.empty();
    if (is_needed) fetch(settings_.rates, kRateRedirectsMax, Clock::now() + kFirstFetchTimeout);
    return;
  }
  if (settings_.rates.empty()) {
    read_ = {};
  } else {
    refresh();
  }
  has_tried_ = true;
  for (const auto& done : std::exchange(awaiting_first_, {})) done();
}

void RateSource::fetch_first(std::function<void()> done) {
  loop_.post([this, done = std::move(done)] {
    if (has_tried_) {
      done();
      return;
    }
    awaiting_first_.push_back(done);
    if (awaiting_first_.size() == 1) fetch(settings_.rates, kRateRedirectsMax, Clock::now() + kFirstFetchTimeout);
  });
}

void RateSource::refresh() {
  if (is_url_) {
    fetch(settings_.rates, kRateRedirectsMax, Clock::now() + kFetchTimeout);
    return;
  }
  timer_.set_after(kFileCheckInterval);
  if (file_version(settings_.rates) == file_version_) return;
  if (const auto loaded = load_file(); !loaded) count_failure(loaded.error());
}

void RateSource::fetch(const std::string& url, int redirects_left, TimePoint deadline) {
  client_.fetch({.url = url, .deadline = deadline}, [=, this, number = source_number_](const http::Fetched& fetched) {
    if (number != source_number_) return;
    if (const auto next = redirect_of(url, fetched); next && redirects_left > 0) {
      fetch(*next, redirects_left - 1, deadline);
    } else {
      on_fetched(fetched);
    }
  });
}

void RateSource::on_fetched(const http::Fetched& fetched) {
  Result<void> adopted = Error{fetched.error};
  if (fetched.outcome == http::Fetched::Outcome::kAnswered)
    adopted = fetched.status == 200 ? adopt(fetched.body) : Error{cat("HTTP ", fetched.status)};
  if (adopted) retry_.reset();
  if (!adopted) count_failure(adopted.error());
  timer_.set_after(adopted ? settings_.rates_refresh : retry_.next());
  has_tried_ = true;
  for (const auto& done : std::exchange(awaiting_first_, {})) done();
}

Result<void> RateSource::load_file() {
  file_version_ = file_version(settings_.rates);
  const auto text = read_file(settings_.rates, kReplyBytesMax);
  if (!text) return text.error();
  return adopt(*text);
}

Result<void> RateSource::adopt(std::string_view text) {
  auto read = read_ecb_rates(text);
  if (!read) return read.error();
  if (read->date > utc_now() + kDateLeadMax)
    return Error{cat("its rates are dated ", day_of(read->date), ", which is in the future")};
  if (date_ && read->date < *date_)
    return Error{cat("its rates of ", day_of(read->date), " are older than those in use, of ", day_of(*date_))};
  date_ = read->date;
  read_ = std::move(read->rates);
  publish();
  return {};
}

void RateSource::publish() {
  Rates rates = read_;
  for (const auto& [currency, per_euro] : settings_.extra_rates) rates.set(currency, per_euro, std::nullopt);
  const MutexLock lock(mutex_);
  rates_ = std::make_shared<const Rates>(std::move(rates));
}

void RateSource::count_failure(const Error& error) {
  ++failures_;
  log::warning("could not refresh the exchange rates", {{"error", error.message}});
}

std::shared_ptr<const Rates> RateSource::current() const {
  const MutexLock lock(mutex_);
  return rates_;
}

void RateSource::write_metrics(MetricsPage& page) const {
  page.counter({"rate_refresh_failures_total", "Failed refreshes of the exchange rates."}, failures_.load());
}

}  // namespace pb::search
