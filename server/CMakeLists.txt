# From the lowest layer to the highest.
jounce_layer(import server/import USES base geometry platform
             LINKS draco_mesh PkgConfig::assimp PkgConfig::cglm PkgConfig::icu-uc PkgConfig::jansson
                   PkgConfig::libcrypto PkgConfig::libtiff-4 PkgConfig::spng ${MESHOPTIMIZER})
jounce_layer(cooking server/cooking USES base geometry import physics LINKS PkgConfig::qhull_r)
jounce_layer(sim server/sim USES base cooking defs geometry gpu physics platform wire
             LINKS PkgConfig::libcrypto)
jounce_layer(protocol server/protocol USES base defs physics platform sim wire
             LINKS PkgConfig::libutf8proc)
jounce_layer(auth server/auth USES platform protocol sim wire
             LINKS PkgConfig::jansson PkgConfig::libcrypto)
jounce_layer(replication server/replication USES base defs geometry physics platform protocol sim
             wire
             LINKS PkgConfig::zlib)
jounce_layer(events server/events USES base crypto platform sim wire)
jounce_layer(log server/log USES base crypto gpu platform protocol sim wire
             LINKS PkgConfig::libcrypto PkgConfig::zlib)
jounce_layer(session server/session USES auth base crypto events platform protocol replication sim
             wire
             LINKS PkgConfig::libcrypto)
jounce_layer(state server/state USES base log platform protocol replication session sim)
jounce_layer(changes server/changes USES auth base log platform protocol session sim state)
jounce_layer(checkpoint server/checkpoint USES base changes defs log physics platform protocol sim
             state wire
             LINKS PkgConfig::zlib)
jounce_layer(requests server/requests USES base changes checkpoint defs physics platform protocol
             replication session sim state wire)
jounce_layer(dispatch server/dispatch USES base changes platform requests session state)
jounce_layer(replay server/replay USES auth base changes checkpoint crypto defs dispatch log physics
             platform protocol requests session sim state)
jounce_layer(worldfile server/worldfile USES base changes cooking defs dispatch geometry import
             platform protocol replay sim state wire
             LINKS PkgConfig::yaml-0.1)
jounce_layer(loop server/loop USES base changes checkpoint dispatch platform requests sim state)
jounce_layer(transport server/transport USES base crypto dispatch loop platform protocol replication
             wire
             LINKS PkgConfig::libssl PkgConfig::libuv ${HTTP_PARSER} ${WSLAY})
jounce_layer(ops server/ops USES base platform state transport
             LINKS PkgConfig::jansson PkgConfig::libcurl)
jounce_layer(daemon server/daemon USES base checkpoint log loop ops platform protocol replay sim
             transport)

# The layers from `protocol` on, for programs to link.
add_library(server INTERFACE)
target_link_libraries(server INTERFACE
                      protocol auth replication events log session state changes checkpoint requests
                      dispatch replay worldfile loop transport ops daemon)
include(../cmake/Viewer.cmake)

set(schema ${PROJECT_SOURCE_DIR}/proto/jounce/v1)
set(script ${PROJECT_SOURCE_DIR}/cmake/FieldMarks.cmake)
file(GLOB protos CONFIGURE_DEPENDS ${schema}/*.proto)
add_custom_command(
  OUTPUT field_mark_tables.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${schema} -DOUTPUT=field_mark_tables.c -P ${script}
  DEPENDS ${script} ${protos}
  VERBATIM)
target_sources(protocol PRIVATE field_mark_tables.c)

add_executable(jounced main.c)
target_link_libraries(jounced server)
set_target_properties(jounced PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
