pb_library(pb_ranking USES pb_matching pb_measure)
