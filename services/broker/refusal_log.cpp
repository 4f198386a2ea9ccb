#include "services/broker/refusal_log.h"

#include "common/infra/base/text.h"
#include "common/infra/runtime/log.h"

namespace pb::broker {
namespace {

constexpr Duration kRefusalLineInterval = 1min;

struct RefusalCause {
  std::string_view label;
  std::string_view line;
};

// In the order of Socket::Refusal.
constexpr std::array<RefusalCause, 3> kRefusalCauses = {{
    {"unlisted_key", "refused a key that is in neither frontend.pub nor worker.pub"},
    {"handshake", "refused a connection; the peer has another broker.pub, or only one side uses keys"},
    {"no_descriptors", "refused a connection, as few descriptors are left; raise ulimit -n or LimitNOFILE"},
}};

}  // namespace

void RefusalLog::add(wire::Socket::Refusal cause, std::string_view peer, TimePoint now) {
  const auto index = static_cast<std::size_t>(cause);
  Tally& tally = by_cause_.at(index);
  ++tally.count;
  if (now < tally.next_line) return;
  tally.next_line = now + kRefusalLineInterval;
  log::warning(kRefusalCauses.at(index).line, {{"peer", peer}, {"so_far", cat(tally.count)}});
}

void RefusalLog::write_metrics(MetricsPage& page) const {
  for (std::size_t index = 0; index < by_cause_.size(); ++index) {
    page.counter({"refused_connections_total", "Connections that the broker refused, by cause."},
                 by_cause_.at(index).count, {{"cause", kRefusalCauses.at(index).label}});
  }
}

}  // namespace pb::broker
