#pragma once

#include <map>
#include <string>
#include <string_view>

namespace pb::cli {

// Joins the metrics of several processes into one page of Prometheus's text format, which wants all samples of one
// metric together and under one heading.
class MergedMetrics {
 public:
  // The samples get the label `process`, unless that is empty. It must need no escaping.
  void add(std::string_view page, std::string_view process);
  std::string render() const;

 private:
  struct Family {
    std::string help;
    std::string type;
    std::string samples;
  };

  std::map<std::string, Family, std::less<>> families_;
};

}  // namespace pb::cli
