pb_library(pb_watcher USES pb_watching)
