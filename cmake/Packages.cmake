# What `cmake --install` installs, and the Debian packages that `cpack` makes of it.
include(GNUInstallDirs)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME server)
install(TARGETS jounced)
install(PROGRAMS deploy/jounce-keygen TYPE BIN)
install(DIRECTORY server/worlds proto deploy/grafana deploy/nginx deploy/prometheus
        DESTINATION ${CMAKE_INSTALL_DATADIR}/jounce)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES deploy/systemd/jounce.service DESTINATION lib/systemd/system)
install(FILES deploy/systemd/jounce.conf DESTINATION lib/sysusers.d)
# Only when asked for, since it is outside any prefix and would replace an operator's own.
install(FILES deploy/systemd/jounce.env DESTINATION /etc/jounce COMPONENT settings EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Jounce project" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Headless GPU physics server for multiplayer games")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# The package `jounce`. The libraries that it links are found by dpkg-shlibdeps.
set(CPACK_COMPONENT_SERVER_GROUP daemon)
set(CPACK_COMPONENT_SETTINGS_GROUP daemon)
set(CPACK_DEBIAN_DAEMON_PACKAGE_NAME jounce)
set(CPACK_DEBIAN_DAEMON_PACKAGE_SECTION net)
set(CPACK_DEBIAN_DAEMON_DESCRIPTION
    "The daemon jounced, which simulates vehicles and props on a Vulkan device\nand streams them to players, and its systemd service.")
file(STRINGS packages/run.txt depends REGEX "^[^#]")
list(APPEND depends init-system-helpers "systemd-standalone-sysusers | systemd-sysusers")
list(JOIN depends ", " CPACK_DEBIAN_DAEMON_PACKAGE_DEPENDS)
file(GLOB CPACK_DEBIAN_DAEMON_PACKAGE_CONTROL_EXTRA deploy/debian/*)

# The package `libjounce-dev`.
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libjounce-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The C client library, with its headers.")

include(CPack)
