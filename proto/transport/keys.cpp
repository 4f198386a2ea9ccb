#include "proto/transport/keys.h"

#include <fcntl.h>
#include <unistd.h>
#include <zmq.h>

#include <array>
#include <filesystem>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"

namespace pb::wire {
namespace {

constexpr std::size_t kKeyLength = 40;
using KeyText = std::array<char, kKeyLength + 1>;

Result<std::vector<std::string>> read_keys(const std::string& folder, std::string_view name) {
  const std::string path = cat(folder, '/', name);
  const auto text = read_file(path, kMiB);
  if (!text) return Error{text.error().message + "; `pricebuster keygen` makes the keys"};
  std::vector<std::string> keys;
  for (const std::string_view line : split_any(*text, "\n")) {
    std::array<std::uint8_t, 32> binary{};
    const std::string& key = keys.emplace_back(line);
    if (key.size() != kKeyLength || zmq_z85_decode(binary.data(), key.c_str()) == nullptr) {
      return Error{cat(path, ": entry ", keys.size(), " is not a key of 40 Z85 characters")};
    }
  }
  if (keys.empty()) return Error{path + " holds no key"};
  return keys;
}

bool append_line(const std::string& path, std::string_view line, mode_t mode) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, mode);
  if (file < 0) return false;
  const std::string text = cat(line, '\n');
  const bool written = write(file, text.data(), text.size()) == static_cast<ssize_t>(text.size());
  return close(file) == 0 && written;
}

}  // namespace

Result<ClientKeys> load_client_keys(const std::string& folder, Role role) {
  const auto secret = read_keys(folder, cat(kRoleNames[role], ".key"));
  if (!secret) return secret.error();
  const auto broker = read_keys(folder, "broker.pub");
  if (!broker) return broker.error();
  return ClientKeys{secret->front(), {broker->rbegin(), broker->rend()}};
}

Result<BrokerKeys> load_broker_keys(const std::string& folder) {
  const auto secret = read_keys(folder, "broker.key");
  const auto frontends = read_keys(folder, "frontend.pub");
  const auto workers = read_keys(folder, "worker.pub");
  for (const auto* keys : {&secret, &frontends, &workers}) {
    if (!*keys) return keys->error();
  }
  return BrokerKeys{secret->front(), *frontends, *workers};
}

Result<std::vector<std::string>> generate_keys(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  std::vector<std::string> made;
  for (const std::string_view name : {"broker", "frontend", "worker"}) {
    const std::string stem = cat(folder, '/', name);
    if (std::filesystem::exists(stem + ".key", error)) continue;
    KeyText public_key{};
    KeyText secret{};
    if (zmq_curve_keypair(public_key.data(), secret.data()) != 0) return Error{"this libzmq was built without CURVE"};
    if (!append_line(stem + ".pub", public_key.data(), 0644) || !append_line(stem + ".key", secret.data(), 0600)) {
      return Error{cat("cannot write the keys to ", folder, ": ", last_system_error())};
    }
    made.emplace_back(name);
  }
  return made;
}

std::string public_key_of(const std::string& secret) {
  KeyText public_key{};
  zmq_curve_public(public_key.data(), secret.c_str());
  return public_key.data();
}

}  // namespace pb::wire
