# From the lowest layer to the highest.
jounce_layer(import server/import USES base geometry platform
             LINKS draco_mesh PkgConfig::assimp PkgConfig::cglm PkgConfig::icu-uc PkgConfig::jansson
                   PkgConfig::libcrypto PkgConfig::libtiff-4 PkgConfig::spng ${MESHOPTIMIZER})
jounce_layer(cooking server/cooking USES base geometry import physics)
jounce_layer(sim server/sim USES base cooking defs geometry gpu physics platform
             LINKS PkgConfig::libcrypto)
jounce_layer(server server USES base cooking crypto defs geometry gpu import physics platform sim wire
             LINKS PkgConfig::jansson PkgConfig::libcurl PkgConfig::libssl PkgConfig::libuv
                   PkgConfig::yaml-0.1 PkgConfig::zlib ${HTTP_PARSER} ${WSLAY})
include(../cmake/Viewer.cmake)

add_executable(jounced main.c)
target_link_libraries(jounced server)
set_target_properties(jounced PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
