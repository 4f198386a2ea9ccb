#include "services/worker/worker_loop.h"

#include <thread>

#include "common/infra/base/hash.h"
#include "common/infra/runtime/log.h"
#include "proto/reply_codec.h"

namespace pb::worker {
namespace {

// Within the margin that a broker adds to each window of a quota.
constexpr Duration kGrantLifetime = 25ms;
constexpr Duration kStopCheckInterval = 5ms;
// A hello lists every retailer. With more than these, one for each change would flood the broker as the feeds load,
// so a change waits for the next heartbeat.
constexpr std::size_t kPromptlyAnnouncedMax = 16;

}  // namespace

WorkerLoop::WorkerLoop(Shared shared, std::vector<std::string> retailers)
    : shared_(std::move(shared)),
      retailers_(std::move(retailers)),
      quotas_(unique_id(), shared_.settings.broker.endpoints.size(), started_),
      runtime_(shared_.settings, retailers_),
      served_(runtime_.loop(), served_callbacks()) {}

ServedRetailers::Callbacks WorkerLoop::served_callbacks() {
  return {.make_handler =
              [this](const config::Retailer& retailer, std::function<void()> on_load_attempt) {
                const JobHandler::Context context{retailer, runtime_, shared_.lexicon};
                if (!retailer.is_catalogue()) return make_live_job_handler(context);
                return make_catalogue_job_handler(context, permits_for(retailer), std::move(on_load_attempt));
              },
          .changed =
              [this] {
                if (served_.all().size() <= kPromptlyAnnouncedMax) announce();
              }};
}

void WorkerLoop::assign(const config::Config& settings, const std::vector<std::string>& retailers) {
  runtime_.loop().call([&] {
    runtime_.prepare_for(settings, retailers);
    served_.assign(settings, retailers);
    announce();
  });
}

void WorkerLoop::on_start() {
  runtime_.start();
  runtime_.loop().call([this] {
    served_.assign(shared_.settings, retailers_);
    for (const std::string& endpoint : shared_.settings.broker.endpoints) {
      const std::size_t broker = links_.size();
      links_.push_back(std::make_unique<wire::BrokerLink>(
          shared_.context, runtime_.loop(), wire::BrokerLink::Options{endpoint, shared_.keys},
          wire::BrokerLink::Callbacks{
              .heartbeat = [this, broker] { return hello(broker); },
              .received = [this, broker](wire::Message message) { on_message(broker, std::move(message)); },
              .lost =
                  [this, broker] {
                    if (quotas_.on_lost(broker)) on_homes_moved();
                  }}));
    }
  });
}

void WorkerLoop::refuse_new_jobs() {
  runtime_.loop().call([this] {
    stopping_ = true;
    served_.stop_refreshing();
    announce();
  });
}

void WorkerLoop::on_stop() {
  refuse_new_jobs();
  EventLoop& loop = runtime_.loop();
  for (bool is_idle = false; !is_idle;) {
    std::this_thread::sleep_for(kStopCheckInterval);
    loop.call([&] { is_idle = wind_down(); });
  }
  loop.call([this] {
    for (const auto& link : links_) link->send(wire::Goodbye{});
    links_.clear();
  });
  runtime_.stop();
}

// Returns whether nothing is under way any more.
bool WorkerLoop::wind_down() {
  const bool has_jobs =
      std::ranges::any_of(served_.all(), [](const auto& entry) { return entry.second.slots_in_use > 0; });
  const bool is_refreshing = served_.is_refreshing();
  if (!has_jobs || std::ranges::none_of(links_, &wire::BrokerLink::up)) {
    permits_.refuse_all();
    runtime_.abort();
  }
  return !has_jobs && !is_refreshing;
}

wire::Hello WorkerLoop::hello(std::size_t broker) {
  const TimePoint now = Clock::now();
  wire::Hello hello{.uptime = to_millis(now - started_)};
  for (const auto& [name, served] : served_.all()) {
    if (served.withdrawn_at && served_.all().size() > kRetailersMax) continue;
    const auto& [retailer, handler] = *served.current;
    const JobHandler::Health& health = handler->health();
    hello.retailers.push_back(
        {.name = name,
         .slots = health.ready && !stopping_ && !served.is_closed ? static_cast<std::int64_t>(retailer.concurrency) : 0,
         .digest = retailer.digest,
         .policy = retailer.policy,
         .job_is_call = !retailer.is_catalogue(),
         .stale = health.stale,
         .problem = health.problem,
         .currency = retailer.terms.currency,
         .standby = retailer.is_catalogue() && !health.observed_at});
    if (retailer.link_rules() != nullptr) hello.retailers.back().kind = wire::kLinksKind;
    hello.retailers.back().feed = handler->feed_report(now);
    hello.retailers.back().withdrawn = served.withdrawn_at.has_value();
    quotas_.complete(hello.retailers.back(), broker, now);
  }
  return hello;
}

void WorkerLoop::announce() {
  for (const auto& link : links_) link->beat_now();
}

void WorkerLoop::on_message(std::size_t broker, wire::Message message) {
  if (auto* job = std::get_if<wire::Job>(&message)) {
    on_job(broker, std::move(*job));
  } else if (const auto* permit = std::get_if<wire::Permit>(&message)) {
    on_permit(broker, *permit);
  } else if (const auto* welcome = std::get_if<wire::Welcome>(&message)) {
    if (quotas_.on_welcome(broker, *welcome, Clock::now())) on_homes_moved();
  } else {
    ++unexpected_;
  }
}

void WorkerLoop::on_homes_moved() {
  announce();
  permits_.ask_again();
}

void WorkerLoop::on_permit(std::size_t broker, const wire::Permit& permit) {
  if (quotas_.on_permit(broker, permit, Clock::now()) && !permits_.on_permit(permit)) ++unexpected_;
}

void WorkerLoop::on_job(std::size_t broker, wire::Job job) {
  const auto found = served_.all().find(job.retailer);
  if (found == served_.all().end()) {
    ++unexpected_;
    return;
  }
  ServedRetailer& served = found->second;
  if (!stopping_ && served.slots_in_use < served.current->settings.concurrency) {
    serve(served, broker, std::move(job));
    return;
  }
  ++served.jobs.at(static_cast<std::size_t>(Status::kBusy));
  links_[broker]->send(wire::JobResult{job.job, job.retailer, {Status::kBusy}});
}

Detached WorkerLoop::serve(ServedRetailer& served, std::size_t broker, wire::Job job) {
  ++served.slots_in_use;
  const std::shared_ptr<RetailerVersion> version = served.current;
  const config::Retailer& retailer = version->settings;
  const TimePoint start = Clock::now();
  wire::Outcome outcome;
  const bool grants_call = quotas_.on_job(broker, job, start);
  try {
    CallBudget budget{start + retailer.policy.timeout, permits_for(retailer),
                      grants_call ? start + kGrantLifetime : TimePoint::min()};
    if (job.budget) budget.wanted_by = start + *job.budget;
    Task<JobHandler::Answer> answering = version->handler->answer(std::move(job.query), std::move(budget));
    JobHandler::Answer answer = co_await answering;
    outcome = {.detail = std::move(answer.remark),
               .retry_after = answer.retry_after,
               .body = std::make_shared<const std::string>(wire::encode_reply(answer.reply))};
  } catch (const SourceError& error) {
    outcome = {error.status, error.what(), error.retry_after};
    outcome.shop_is_healthy = error.shop_is_healthy;
  } catch (const std::exception& error) {
    outcome = {Status::kError, error.what()};
  }
  if (!outcome.detail.empty()) outcome.detail = tidy(outcome.detail);
  if (outcome.retry_after) quotas_.on_throttled(job.retailer, retailer.digest, *outcome.retry_after, Clock::now());
  --served.slots_in_use;
  ++served.jobs.at(static_cast<std::size_t>(outcome.status));
  if (const auto level = outcome.status == Status::kOk ? log::Level::kDebug : log::Level::kWarning;
      log::enabled(level)) {
    log::write(level, "asked",
               {{"search_id", job.search_id},
                {"retailer", job.retailer},
                {"status", kStatusNames[outcome.status]},
                {"detail", clip(outcome.detail, kDetailBytesMax)},
                {"elapsed_ms", cat(to_millis(Clock::now() - start).count())}});
  }
  links_[broker]->send(wire::JobResult{job.job, std::move(job.retailer), std::move(outcome)});
}

AskPermit WorkerLoop::permits_for(const config::Retailer& retailer) {
  if (retailer.policy.rate_limits.empty()) return {};
  const Permits::Send send = [this](const wire::PermitRequest& request) {
    const auto home = quotas_.home(request.retailer);
    return home && links_[*home]->send(request);
  };
  return [this, &retailer, send](TimePoint deadline, std::function<void(bool)> done) {
    permits_.ask(retailer.name, deadline, send, std::move(done));
  };
}

Result<void> WorkerLoop::readiness() {
  Result<void> readiness;
  runtime_.loop().call([&] {
    if (std::ranges::none_of(links_, &wire::BrokerLink::up)) readiness = Error{"no broker can be reached"};
    for (const auto& [name, served] : served_.all()) {
      if (!served.current->handler->health().ready) readiness = Error{cat("the catalogue of ", name, " is loading")};
    }
  });
  return readiness;
}

void WorkerLoop::report(MetricsPage& page, Totals& totals) {
  runtime_.loop().call([&] { write_metrics(page, totals); });
}

void WorkerLoop::write_metrics(MetricsPage& page, Totals& totals) const {
  for (const auto& [name, served] : served_.all()) {
    const MetricsPage::Labels retailer = {{"retailer", name}};
    page.gauge({"worker_slots_in_use", "Jobs under way in this worker."}, served.slots_in_use, retailer);
    for (std::size_t status = 0; status < served.jobs.size(); ++status) {
      if (status == static_cast<std::size_t>(Status::kPending)) continue;
      page.counter({"jobs_total", "Jobs that this worker answered."}, served.jobs.at(status),
                   {{"retailer", name}, {"status", kStatusNames.all.at(status)}});
    }
    const JobHandler::Health& health = served.current->handler->health();
    if (!health.observed_at) continue;
    const auto age = std::max(utc_now() - *health.observed_at, 0s);
    page.gauge({"feed_age_seconds", "Since the source last confirmed its prices."},
               static_cast<std::size_t>(age.count()), retailer);
    page.gauge({"feed_offers", "Offers in the catalogue."}, health.offer_count, retailer);
    page.gauge({"feed_stale", "1 while the last refresh has failed."}, health.stale ? 1 : 0, retailer);
  }
  const auto brokers_up = static_cast<std::size_t>(std::ranges::count_if(links_, &wire::BrokerLink::up));
  totals.brokers_up = std::max(totals.brokers_up, brokers_up);
  for (const auto& link : links_) {
    totals.malformed += link->malformed();
    totals.unsent += link->unsent();
  }
  totals.unexpected += unexpected_;
  totals.pool += runtime_.pool_stats();
}

}  // namespace pb::worker
