#pragma once

#include <string>
#include <vector>

#include "common/infra/base/result.h"
#include "common/infra/base/time.h"

namespace pb::mail {

struct Server {
  // smtp://host:port, or smtps:// for TLS from the start.
  std::string url;
  std::string user;
  std::string password;
  // Otherwise a public address must offer STARTTLS.
  bool allow_plain_text = false;
};

// A plain-text message. The addresses must be bare ones; the subject and the body may be any text.
struct Message {
  // Letters, digits and '_'. It becomes the Message-ID, by which a mailbox knows a repeat.
  std::string id;
  UtcTime date;
  std::string from;
  std::vector<std::string> to;
  std::string subject;
  std::string body;
};

// Blocks until the server has taken the message. Certificates are verified. An error quotes none of the settings.
Result<void> send(const Server& server, const Message& message, TimePoint deadline);

}  // namespace pb::mail
