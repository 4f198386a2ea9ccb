# `cmake --install`, and `cpack` for a Debian package.
include(GNUInstallDirs)
install(TARGETS pricebuster)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME copyright)
install(DIRECTORY services/cli/starter/ DESTINATION "${CMAKE_INSTALL_DOCDIR}/example")

# These name absolute paths, so only the package has them.
install(DIRECTORY services/cli/starter/ DESTINATION /etc/pricebuster COMPONENT system EXCLUDE_FROM_ALL)
install(FILES deploy/debian/secrets.env DESTINATION /etc/pricebuster PERMISSIONS OWNER_READ OWNER_WRITE
        COMPONENT system EXCLUDE_FROM_ALL)
install(FILES deploy/debian/pricebuster.service DESTINATION /lib/systemd/system COMPONENT system EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_PACKAGE_CONTACT "The Price Buster project")
set(CPACK_PACKAGE_DESCRIPTION "Asks every retailer at once where a product is cheapest, and answers by a deadline.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION web)
set(CPACK_DEBIAN_PACKAGE_DEPENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_SOURCE_DIR}/deploy/debian/conffiles")
include(CPack)
