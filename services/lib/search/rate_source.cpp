#include "services/lib/search/rate_source.h"

#include "common/config/node.h"
#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "common/infra/runtime/files.h"
#include "common/infra/xml/xml.h"

namespace pb::search {
namespace {

constexpr auto kFileCheckInterval = 1s;
constexpr auto kFirstFetchTimeout = 3s;
constexpr auto kFetchTimeout = 20s;
constexpr Seconds kRetryInterval = 30s;

Result<Rates> rates_of(const http::Fetched& fetched) {
  if (fetched.outcome != http::Fetched::Outcome::kAnswered) return Error{fetched.error};
  if (fetched.status != 200) return Error{cat("HTTP ", fetched.status)};
  return read_ecb_rates(fetched.body);
}

}  // namespace

Result<Rates> read_ecb_rates(std::string_view text) {
  const auto document = xml::parse(text);
  if (!document) return document.error();
  xml::Node latest;
  std::optional<UtcTime> date;
  document->root().walk([&](xml::Node node) {
    const auto time = parse_time(node.attribute("time"));
    if (time > date) std::tie(latest, date) = std::pair(node, time);
    return !time;
  });
  Rates rates;
  bool any = false;
  for (const xml::Node cube : latest.elements()) {
    const auto currency = Currency::parse(trim(cube.attribute("currency")));
    const auto rate = Decimal::parse(trim(cube.attribute("rate")));
    if (!currency) continue;
    if (!rate || !rate->is_positive() || *rate > Decimal(kQuantityMax) || *rate != rate->rounded(12)) {
      return Error{cat("the rate of ", currency->code(), " is not a positive number")};
    }
    rates.set(*currency, *rate, date);
    any = true;
  }
  if (!any) return Error{"it holds no rates in the ECB's format"};
  return rates;
}

RateSource::RateSource(const config::Search& settings) : settings_(settings) {
  adopt(Rates());
  if (settings_.rates.empty() || http::is_web_url(settings_.rates)) return;
  auto rates = read_rates_file();
  if (!rates) throw config::ConfigError(cat("`search.rates`: ", settings_.rates, ": ", rates.error().message));
  adopt(std::move(rates));
}

void RateSource::on_start() {
  if (settings_.rates.empty()) return;
  timer_.set_after(kFileCheckInterval);
  if (http::is_web_url(settings_.rates)) {
    // So that the first searches have rates.
    auto rates =
        rates_of(http::fetch_blocking({.url = settings_.rates, .deadline = Clock::now() + kFirstFetchTimeout}));
    if (rates) timer_.set_after(settings_.rates_refresh);
    adopt(std::move(rates));
  }
  loop_.start();
}

void RateSource::on_stop() { loop_.stop(); }

void RateSource::refresh() {
  if (!http::is_web_url(settings_.rates)) {
    if (file_version(settings_.rates) != file_version_) adopt(read_rates_file());
    timer_.set_after(kFileCheckInterval);
    return;
  }
  client_.fetch({.url = settings_.rates, .deadline = Clock::now() + kFetchTimeout},
                [this](const http::Fetched& fetched) {
                  auto rates = rates_of(fetched);
                  timer_.set_after(rates ? settings_.rates_refresh : std::min(settings_.rates_refresh, kRetryInterval));
                  adopt(std::move(rates));
                });
}

Result<Rates> RateSource::read_rates_file() {
  file_version_ = file_version(settings_.rates);
  const auto text = read_file(settings_.rates, kReplyBytesMax);
  if (!text) return text.error();
  return read_ecb_rates(*text);
}

void RateSource::adopt(Result<Rates> rates) {
  const std::lock_guard lock(mutex_);
  if (!rates) {
    ++failures_;
    log::warning("could not refresh the exchange rates", {{"error", rates.error().message}});
    return;
  }
  for (const auto& [currency, per_euro] : settings_.extra_rates) rates->set(currency, per_euro, std::nullopt);
  rates_ = std::make_shared<const Rates>(std::move(*rates));
}

std::shared_ptr<const Rates> RateSource::current() const {
  const std::lock_guard lock(mutex_);
  return rates_;
}

void RateSource::write_metrics(MetricsPage& page) const {
  const std::lock_guard lock(mutex_);
  page.counter({"rate_refresh_failures_total", "Failed refreshes of the exchange rates."}, failures_);
}

}  // namespace pb::search
