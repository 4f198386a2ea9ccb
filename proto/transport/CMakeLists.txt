pb_library(pb_transport USES pb_proto pb_runtime WRAPS PkgConfig::Zmq)
