#pragma once

#include "common/config/watches.h"
#include "services/lib/store/alerts.h"

namespace pb::watching {

inline constexpr Seconds kSendTimeMax = 10s;

// Makes one attempt, and blocks for at most kSendTimeMax. An error holds nothing of the channel's settings or of what
// the receiver wrote, so it may be shown to anyone.
Result<void> send_alert(const config::Channel& channel, const store::Alert& alert);

}  // namespace pb::watching
