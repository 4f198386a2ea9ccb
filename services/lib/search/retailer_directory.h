#pragma once

#include <map>
#include <span>
#include <vector>

#include "common/domain/offer/retailer_reply.h"
#include "services/lib/search/listing.h"
#include "services/lib/search/state_age.h"

namespace pb::search {

// Which retailers there are and where to ask them, going by the file and by what brokers report.
class RetailerDirectory {
 public:
  // How long a retailer that was only announced is still expected after its last worker left.
  static constexpr auto kMemory = 1h;

  // What only the configuration tells of a retailer that one of our own workers serves.
  struct Description {
    Terms terms;
    // The name of its feed, without the folder; empty unless that is a local file.
    std::string file;
  };
  struct Retailer {
    wire::DirectoryEntry entry;
    // Nothing while no broker has a worker for it.
    std::optional<std::size_t> home;
    // Where the home would be without that broker.
    std::optional<std::size_t> next_home;
    bool configured = false;
    TimePoint last_had_worker;
    Listing listing;
    StateAge state_age;
    // Null for one that is external, or only announced.
    std::shared_ptr<const Description> description;
  };
  // What this process's configuration says of a retailer.
  struct Configured {
    wire::DirectoryEntry entry;
    // Null for an external one.
    std::shared_ptr<const Description> description;
  };

  RetailerDirectory(std::size_t brokers, const std::vector<wire::DirectoryEntry>& configured);

  // Takes the retailers of a changed configuration. Those that are `disabled` are never asked, whoever serves them.
  void reconfigure(const std::vector<Configured>& configured, std::vector<std::string> disabled, TimePoint now);

  // Nothing for a broker that is gone.
  void update(std::size_t broker, std::optional<wire::Directory> directory, TimePoint now);

  const std::map<std::string, Retailer, std::less<>>& retailers() const { return retailers_; }
  // A copy in which no other retailers exist. It is for reading, and must not be updated.
  RetailerDirectory only(std::span<const std::string> names) const;
  // A copy without the retailers that searches must not ask, because they are being added or removed, or are disabled.
  // It is for reading too.
  RetailerDirectory in_force() const;
  // In such a copy: the new retailers that are left out until their workers are ready.
  const std::vector<std::string>& starting() const { return starting_; }
  const std::vector<std::string>& disabled() const { return disabled_; }
  const Retailer* find(std::string_view name) const;
  std::optional<std::size_t> home_other_than(std::optional<std::size_t> broker, std::string_view name) const;
  std::size_t brokers_up() const;
  // Empty for a broker that is gone.
  std::string_view instance(std::size_t broker) const;

 private:
  std::vector<std::optional<wire::Directory>> directories_;
  std::map<std::string, Retailer, std::less<>> retailers_;
  std::vector<std::string> starting_;
  // Sorted.
  std::vector<std::string> disabled_;
};

}  // namespace pb::search
