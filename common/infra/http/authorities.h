#pragma once

#include <string>

namespace pb::http {

// The path of one PEM file with every certificate authority that this process trusts: those in SSL_CERT_FILE or else
// the system's bundle, and those in the folders of SSL_CERT_DIR or else the system's folder. They are gathered once,
// on the first call from any thread.
const std::string& authorities_file();

}  // namespace pb::http
