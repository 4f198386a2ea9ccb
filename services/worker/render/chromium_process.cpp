#include "services/worker/render/chromium_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/http/client.h"
#include "common/infra/runtime/files.h"

namespace pb::worker {
namespace {

// A page's text grows when it is escaped as JSON.
constexpr std::size_t kMessageBytesMax = 6 * kReplyBytesMax + kMiB;
// Chromium reads from the first of these and writes to the second.
constexpr int kCommandDescriptor = 3;
constexpr int kReplyDescriptor = 4;

std::string variable_or(const char* name, const char* fallback) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing changes the environment.
  return value == nullptr || *value == '\0' ? fallback : value;
}

std::vector<std::string> chromium_command(const std::string& folder) {
  std::vector<std::string> command = {
      variable_or("PRICEBUSTER_CHROMIUM", "chromium"), "--headless", "--remote-debugging-pipe",
      "--user-data-dir=" + folder, cat("--user-agent=", http::user_agent()),
      // No name or number resolves, so all that a page gets comes from the worker.
      "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server",
      "--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy",
      "--disable-background-networking", "--disable-component-update", "--disable-features=MediaRouter",
      "--disable-extensions", "--disable-breakpad", "--disable-dev-shm-usage", "--disable-gpu", "--no-first-run",
      "--no-startup-window", "--block-new-web-contents", "--blink-settings=imagesEnabled=false",
      "--js-flags=--max-old-space-size=256"};
  // Chromium refuses to run as root with its sandbox.
  if (geteuid() == 0 || variable_or("PRICEBUSTER_CHROMIUM_SANDBOX", "on") == "off")
    command.emplace_back("--no-sandbox");
  return command;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// It gets a process group, so that it can be killed with its children, and none of the worker's variables, which hold
// secrets.
Result<pid_t> spawn_chromium(const std::string& folder, int socket) {
  std::vector<std::string> command = chromium_command(folder);
  std::vector<std::string> environment = {"PATH=" + variable_or("PATH", "/usr/bin:/bin"), "HOME=" + folder,
                                          "TMPDIR=" + folder};
  const std::string log = folder + "/log";
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, kCommandDescriptor);
  posix_spawn_file_actions_adddup2(&files, kCommandDescriptor, kReplyDescriptor);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  posix_spawn_file_actions_addclosefrom_np(&files, kReplyDescriptor + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, command.front().c_str(), &files, &attributes, pointers_to(command).data(),
                                 pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error == 0) return pid;
  return Error{cat("`render = true` needs Chromium, which cannot be started (", std::generic_category().message(error),
                   "); install it with `apt install chromium`, or name it in PRICEBUSTER_CHROMIUM")};
}

}  // namespace

Result<void> ChromiumProcess::start() {
  if (pid_ != 0) return {};
  std::string folder = variable_or("TMPDIR", "/tmp") + "/pricebuster-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return Error{"cannot create a folder for Chromium: " + last_system_error()};
  folder_ = std::move(folder);
  std::array<int, 2> ends{-1, -1};
  const bool is_paired = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
  const Result<pid_t> pid =
      is_paired ? spawn_chromium(folder_, ends[1]) : Error{"cannot open a pipe to Chromium: " + last_system_error()};
  close(ends[1]);
  if (!pid) {
    close(ends[0]);
    stop();
    return pid.error();
  }
  pid_ = *pid;
  socket_ = ends[0];
  watch();
  return {};
}

void ChromiumProcess::stop() {
  if (pid_ != 0) {
    loop_.unwatch_descriptor(socket_);
    close(socket_);
    kill(-pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  // A dying child may still create a file, and so spoil a first attempt.
  std::error_code error;
  for (int attempt = 0; attempt < 3 && !folder_.empty(); ++attempt) std::filesystem::remove_all(folder_, error);
  pid_ = 0;
  sent_ = 0;
  has_answered_ = false;
  for (std::string* text : {&folder_, &unread_, &unsent_}) *text = std::string();
}

void ChromiumProcess::give_up(const std::string& why) {
  stop();
  callbacks_.ended(why);
}

void ChromiumProcess::send(std::string_view message) {
  if (pid_ == 0) return;
  unsent_.append(message).push_back('\0');
  write_some();
}

void ChromiumProcess::watch() {
  loop_.watch_descriptor(socket_, {.readable = true, .writable = !unsent_.empty()}, [this](EventLoop::Readiness ready) {
    ready.readable || unsent_.empty() ? read_messages() : write_some();
  });
}

void ChromiumProcess::write_some() {
  const ssize_t count = ::send(socket_, unsent_.data() + sent_, unsent_.size() - sent_, MSG_DONTWAIT | MSG_NOSIGNAL);
  // A broken pipe shows when reading.
  sent_ += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  if (sent_ == unsent_.size()) {
    unsent_.clear();
    sent_ = 0;
  }
  watch();
}

void ChromiumProcess::read_messages() {
  std::array<char, 64 * kKiB> block{};
  const ssize_t count = recv(socket_, block.data(), block.size(), MSG_DONTWAIT);
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return;
  if (count <= 0) return give_up(has_answered_ ? "Chromium crashed" : "Chromium did not start: " + last_complaint());
  has_answered_ = true;
  std::string_view rest(block.data(), static_cast<std::size_t>(count));
  for (std::size_t end = rest.find('\0'); end != std::string::npos; end = rest.find('\0')) {
    const std::string message = std::exchange(unread_, {}).append(rest.substr(0, end));
    rest.remove_prefix(end + 1);
    callbacks_.received(message);
  }
  unread_ += rest;
  if (unread_.size() > kMessageBytesMax) give_up("Chromium sent a message that is too large");
}

std::string ChromiumProcess::last_complaint() const {
  const std::string log = read_file(folder_ + "/log", kMiB).value_or("");
  if (contains(to_lower(log), "sandbox"))
    return "its sandbox does not work here; allow user namespaces, or set PRICEBUSTER_CHROMIUM_SANDBOX=off";
  const auto lines = split_any(log, "\n");
  return lines.empty() ? "it gave no reason" : tidy(clip(lines.back(), kNameBytesMax));
}

}  // namespace pb::worker
