#include "services/lib/search/gather.h"

#include "common/infra/base/text.h"
#include "proto/reply_codec.h"

namespace pb::search {
namespace {

// What is kept back for a busy machine to wake the thread and write the answer.
constexpr Duration kReserveMin = 12ms;
constexpr Duration kReserveMax = 100ms;
constexpr int kReserveShare = 40;
constexpr Duration kRankingTimePerOffer = 2us;

}  // namespace

Gather::Gather(std::string id, SearchRequest request, TimePoint arrival, const matching::Lexicon& lexicon,
               std::shared_ptr<const Rates> rates)
    : id_(std::move(id)),
      request_(std::move(request)),
      arrival_(arrival),
      matcher_(lexicon, request_.query),
      rates_(std::move(rates)),
      reports_(request_.retailers.size()),
      pending_(reports_.size()) {
  if (!request_.condition_given && matcher_.query().condition) request_.buyer.condition = matcher_.query().condition;
  replies_.reserve(reports_.size());
}

void Gather::record(std::size_t retailer, const wire::Outcome& outcome, TimePoint received) {
  Report& report = reports_.at(retailer);
  if (report.status != Status::kPending) return;
  --pending_;
  report = {outcome.status, outcome.detail, received - arrival_, outcome.retry_after, outcome.age};
  if (outcome.status != Status::kOk) return;
  auto reply = wire::decode_reply(outcome.body ? *outcome.body : std::string_view{},
                                  request_.buyer.time - std::chrono::floor<Seconds>(outcome.age));
  if (!reply) {
    ++malformed_;
    report.status = Status::kError;
    report.detail = "its worker sent a malformed reply: " + reply.error().message;
    return;
  }
  report.call_time = outcome.call_time;
  report.offer_count = reply->offers.size();
  report.truncated = reply->truncated;
  report.stale = reply->stale;
  offer_count_ += report.offer_count;
  replies_.push_back(
      ranking::appraise(request_.retailers[retailer], std::move(*reply), matcher_, request_.buyer, *rates_));
}

TimePoint Gather::cutoff() const {
  const Duration allowed = request_.deadline;
  const Duration reserve = std::clamp(allowed / kReserveShare, kReserveMin, kReserveMax) +
                           kRankingTimePerOffer * static_cast<std::int64_t>(offer_count_);
  return deadline() - std::min(reserve, allowed / 3);
}

void Gather::close(TimePoint now) {
  for (std::size_t retailer = 0; pending_ > 0; ++retailer) {
    record(retailer, {Status::kTimeout, cat("no reply within ", request_.deadline.count(), " ms")}, now);
  }
}

Duration Gather::time_queued(TimePoint now) const {
  if (reports_.empty()) return {};
  std::vector<Duration> waits;
  waits.reserve(reports_.size());
  Duration last_reply{};
  for (const Report& report : reports_) {
    last_reply = std::max(last_reply, report.elapsed);
    waits.push_back(report.status == Status::kOk ? report.elapsed - report.call_time : 0s);
  }
  const auto median = waits.begin() + static_cast<std::ptrdiff_t>((waits.size() - 1) / 2);
  std::ranges::nth_element(waits, median);
  return *median + (now - arrival_ - last_reply);
}

bool Gather::complete() const {
  return std::ranges::all_of(reports_, [](const Report& report) { return report.status == Status::kOk; });
}

}  // namespace pb::search
