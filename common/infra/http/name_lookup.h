#pragma once

#include <future>
#include <string>
#include <vector>

#include "common/infra/base/result.h"
#include "common/infra/base/time.h"

namespace pb::http {

// Finds a host's numeric addresses on a thread of its own, so that its owner can give up on a silent name server.
class NameLookup {
 public:
  using Addresses = Result<std::vector<std::string>>;

  explicit NameLookup(std::string host);

  // Whether the answer has come, after waiting for it at most so long.
  bool wait(Millis time) const { return answer_.wait_for(time) == std::future_status::ready; }
  // Waits for the answer.
  const Addresses& addresses() const { return answer_.get(); }

 private:
  std::shared_future<Addresses> answer_;
};

}  // namespace pb::http
