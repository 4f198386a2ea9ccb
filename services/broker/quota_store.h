#pragma once

#include <string>
#include <vector>

#include "proto/messages.h"

namespace pb::broker {

// Keeps the retailers' call ledgers in files, so that a long quota outlasts a restart of every process. Brokers may
// share the folder. A failure to write is logged once, and changes nothing else. The broker's thread alone uses it.
class QuotaStore {
 public:
  struct Saved {
    wire::RetailerUsage ledger;
    // How long ago it was saved, going by the wall clock.
    Millis age;
  };

  QuotaStore(const std::string& state_dir, std::size_t broker_index);

  std::vector<Saved> load() const;
  void save(wire::RetailerUsage ledger);

 private:
  std::string folder_;
  std::string suffix_;
  bool failing_ = false;
};

}  // namespace pb::broker
