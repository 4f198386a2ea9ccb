pb_library(pb_xml USES pb_base WRAPS LibXml2::LibXml2 PkgConfig::Gumbo)
