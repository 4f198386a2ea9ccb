#pragma once

#include <map>
#include <span>
#include <vector>

#include "proto/messages.h"

namespace pb::search {

// Which retailers there are and where to ask them, going by the file and by what brokers report.
class RetailerDirectory {
 public:
  // How long a retailer that was only announced is still expected after its last worker left.
  static constexpr auto kMemory = 1h;

  struct Retailer {
    wire::DirectoryEntry entry;
    // Nothing while no broker has a worker for it.
    std::optional<std::size_t> home;
    // Where the home would be without that broker.
    std::optional<std::size_t> next_home;
    bool configured = false;
    TimePoint last_had_worker;
  };

  RetailerDirectory(std::size_t brokers, const std::vector<wire::DirectoryEntry>& configured);

  // Nothing for a broker that is gone.
  void update(std::size_t broker, std::optional<wire::Directory> directory, TimePoint now);

  const std::map<std::string, Retailer, std::less<>>& retailers() const { return retailers_; }
  // A copy in which no other retailers exist. It is for reading, and must not be updated.
  RetailerDirectory only(std::span<const std::string> names) const;
  const Retailer* find(std::string_view name) const;
  std::optional<std::size_t> home_other_than(std::optional<std::size_t> broker, std::string_view name) const;
  std::size_t brokers_up() const;
  // Empty for a broker that is gone.
  std::string_view instance(std::size_t broker) const;

 private:
  std::vector<std::optional<wire::Directory>> directories_;
  std::map<std::string, Retailer, std::less<>> retailers_;
};

}  // namespace pb::search
