#include "services/worker/lane.h"

#include <thread>

#include "common/infra/runtime/log.h"
#include "proto/home.h"
#include "proto/shelf_codec.h"
#include "services/worker/fetch/secrets.h"

namespace pb::worker {
namespace {

// Within the margin that a broker adds to each window of a quota.
constexpr Duration kGrantLifetime = 25ms;
constexpr Duration kStopCheckInterval = 5ms;

}  // namespace

Lane::Lane(Shared shared, std::vector<std::string> retailers)
    : shared_(std::move(shared)), retailers_(std::move(retailers)), environment_(shared_.settings, retailers_) {}

void Lane::on_start() {
  environment_.start();
  environment_.loop().call([this] {
    for (const std::string& name : retailers_) {
      const config::Retailer& retailer = shared_.settings.retailer(name);
      const Supplier::Context context{retailer, environment_, shared_.lexicon};
      posts_.emplace(name, Post{retailer, retailer.is_catalogue()
                                              ? make_catalogue_supplier(context, permits_for(retailer, std::nullopt),
                                                                        [this] { announce(); })
                                              : make_live_supplier(context)});
    }
    for (const std::string& endpoint : shared_.settings.broker.endpoints) {
      links_.push_back(std::make_unique<wire::BrokerLink>(
          shared_.context, environment_.loop(), wire::BrokerLink::Options{endpoint, shared_.keys},
          wire::BrokerLink::Callbacks{
              .heartbeat = [this] { return hello(); },
              .received = [this,
                           broker = links_.size()](wire::Message message) { on_message(broker, std::move(message)); },
              .lost = [this] { permits_.ask_again(); }}));
    }
  });
}

void Lane::refuse_new_jobs() {
  environment_.loop().call([this] {
    stopping_ = true;
    for (auto& [name, post] : posts_) post.supplier->stop_refreshing();
    announce();
  });
}

void Lane::on_stop() {
  refuse_new_jobs();
  EventLoop& loop = environment_.loop();
  for (bool is_idle = false; !is_idle;) {
    std::this_thread::sleep_for(kStopCheckInterval);
    loop.call([&] { is_idle = wind_down(); });
  }
  loop.call([this] {
    for (const auto& link : links_) link->send(wire::Goodbye{});
    links_.clear();
  });
  environment_.stop();
}

// Returns whether nothing is under way any more.
bool Lane::wind_down() {
  const bool has_jobs = std::ranges::any_of(posts_, [](const auto& entry) { return entry.second.slots_in_use > 0; });
  const bool is_refreshing =
      std::ranges::any_of(posts_, [](const auto& entry) { return entry.second.supplier->health().refreshing; });
  if (!has_jobs || std::ranges::none_of(links_, &wire::BrokerLink::up)) {
    permits_.refuse_all();
    environment_.abort();
  }
  return !has_jobs && !is_refreshing;
}

wire::Hello Lane::hello() const {
  wire::Hello hello;
  for (const auto& [name, post] : posts_) {
    const Supplier::Health& health = post.supplier->health();
    hello.retailers.push_back(
        {.name = name,
         .slots = health.ready && !stopping_ ? static_cast<std::int64_t>(post.retailer.concurrency) : 0,
         .digest = post.retailer.digest,
         .policy = post.retailer.policy,
         .job_is_call = !post.retailer.is_catalogue(),
         .stale = health.stale,
         .problem = health.problem,
         .currency = post.retailer.terms.currency});
  }
  return hello;
}

void Lane::announce() {
  for (const auto& link : links_) link->beat_now();
}

void Lane::on_message(std::size_t broker, wire::Message message) {
  if (auto* job = std::get_if<wire::Job>(&message)) {
    on_job(broker, std::move(*job));
  } else if (const auto* permit = std::get_if<wire::Permit>(&message)) {
    unexpected_ += permits_.on_permit(*permit) ? 0U : 1U;
  } else if (!std::holds_alternative<wire::Welcome>(message)) {
    ++unexpected_;
  }
}

void Lane::on_job(std::size_t broker, wire::Job job) {
  const auto found = posts_.find(job.retailer);
  if (found == posts_.end()) {
    ++unexpected_;
    return;
  }
  Post& post = found->second;
  if (!stopping_ && post.slots_in_use < post.retailer.concurrency) {
    serve(post, broker, std::move(job));
    return;
  }
  ++post.jobs.at(static_cast<std::size_t>(Status::kBusy));
  unsent_ += links_[broker]->send(wire::JobResult{job.job, job.retailer, {Status::kBusy}}) ? 0U : 1U;
}

Detached Lane::serve(Post& post, std::size_t broker, wire::Job job) {
  ++post.slots_in_use;
  const TimePoint start = Clock::now();
  wire::Outcome outcome;
  try {
    Allowance allowance{start + post.retailer.policy.timeout, permits_for(post.retailer, broker),
                        start + kGrantLifetime};
    Task<Supplier::Answer> answering = post.supplier->answer(std::move(job.query), std::move(allowance));
    Supplier::Answer answer = co_await answering;
    outcome = {.detail = std::move(answer.remark),
               .retry_after = answer.retry_after,
               .body = std::make_shared<const std::string>(wire::encode_shelf(answer.shelf))};
  } catch (const SourceError& error) {
    outcome = {error.status, error.what(), error.retry_after};
  } catch (const std::exception& error) {
    outcome = {Status::kError, error.what()};
  }
  if (!outcome.detail.empty()) outcome.detail = tidy(redact(std::move(outcome.detail), post.retailer.secrets));
  --post.slots_in_use;
  ++post.jobs.at(static_cast<std::size_t>(outcome.status));
  if (const auto level = outcome.status == Status::kOk ? log::Level::kDebug : log::Level::kWarning;
      log::enabled(level)) {
    log::write(level, "asked",
               {{"search_id", job.search_id},
                {"retailer", job.retailer},
                {"status", kStatusNames[outcome.status]},
                {"detail", clip(outcome.detail, kDetailBytesMax)},
                {"elapsed_ms", cat(to_millis(Clock::now() - start).count())}});
  }
  unsent_ += links_[broker]->send(wire::JobResult{job.job, std::move(job.retailer), std::move(outcome)}) ? 0U : 1U;
}

AskPermit Lane::permits_for(const config::Retailer& retailer, std::optional<std::size_t> broker) {
  if (retailer.policy.rate_limits.empty()) return {};
  const Permits::Send send = [this, broker](const wire::PermitRequest& request) {
    const auto is_up = [&](std::size_t index) { return links_[index]->up(); };
    const auto chosen = broker && is_up(*broker) ? broker : wire::home_broker(request.retailer, links_.size(), is_up);
    return chosen && links_[*chosen]->send(request);
  };
  return [this, &retailer, send](TimePoint deadline, std::function<void(bool)> done) {
    permits_.ask(retailer.name, deadline, send, std::move(done));
  };
}

void Lane::report(MetricsPage& page, Totals& totals) {
  environment_.loop().call([&] { write_metrics(page, totals); });
}

void Lane::write_metrics(MetricsPage& page, Totals& totals) const {
  for (const auto& [name, post] : posts_) {
    const MetricsPage::Labels retailer = {{"retailer", name}};
    page.gauge({"worker_slots_in_use", "Jobs under way in this worker."}, post.slots_in_use, retailer);
    for (std::size_t status = 0; status < post.jobs.size(); ++status) {
      if (status == static_cast<std::size_t>(Status::kPending)) continue;
      page.counter({"jobs_total", "Jobs that this worker answered."}, post.jobs.at(status),
                   {{"retailer", name}, {"status", kStatusNames.all.at(status)}});
    }
    const Supplier::Health& health = post.supplier->health();
    if (!health.observed_at) continue;
    const auto age = std::max(utc_now() - *health.observed_at, 0s);
    page.gauge({"feed_age_seconds", "Since the source last confirmed its prices."},
               static_cast<std::size_t>(age.count()), retailer);
    page.gauge({"feed_offers", "Offers in the catalogue."}, health.offer_count, retailer);
    page.gauge({"feed_stale", "1 while the last refresh has failed."}, health.stale ? 1 : 0, retailer);
  }
  const auto brokers_up = static_cast<std::size_t>(std::ranges::count_if(links_, &wire::BrokerLink::up));
  totals.brokers_up = std::max(totals.brokers_up, brokers_up);
  for (const auto& link : links_) totals.malformed += link->malformed();
  totals.unexpected += unexpected_;
  totals.unsent += unsent_;
  totals.pool += environment_.pool_stats();
}

}  // namespace pb::worker
