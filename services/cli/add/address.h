#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/infra/base/result.h"

// Addresses as people paste them, and their parts.
namespace pb::adding {

// What the user named: a file, or a web address.
struct Target {
  // Absolute.
  std::string file;
  // It may hold ${NAME}.
  std::string url;
  // It was given without a scheme, and has got https.
  bool lacks_scheme = false;
};

Result<Target> read_target(std::string_view pasted);

// A retailer's name for a file's path or a web address; `site_name` stands in for a numeric host.
std::string name_for(const std::string& path_or_url, std::string_view site_name);

// Whether the path ends like that of a price list.
bool names_a_file(const std::string& url);

// Without the scheme, a user, "www." and a final slash.
std::string comparable(const std::string& url);

// Whether the hosts are the same, or one lies below the other. "www." does not count.
bool is_same_site(const std::string& url, const std::string& other);

// "/de/find"
std::string path_of(const std::string& url);

// "https://shop.example/de" for the path "/de/". It keeps the address's user and password.
std::string folder_url(const std::string& url, std::string_view path);

// The address without parameters that only track a visitor.
std::string without_tracking(const std::string& url);

}  // namespace pb::adding
