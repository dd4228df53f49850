# What the daemon and libjounce both link. It uses no Vulkan, no sockets and no threads.
find_path(CGLM_HEADERS cglm/struct/vec3.h REQUIRED)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

jounce_layer(physics shaders/physics LINKS m)
target_include_directories(physics SYSTEM INTERFACE ${CGLM_HEADERS})
jounce_layer(base common/base LINKS m)
jounce_layer(geometry common/geometry USES base physics)
jounce_layer(wire common/wire USES base physics LINKS schema)
jounce_layer(crypto common/crypto USES base LINKS PkgConfig::libssl PkgConfig::libcrypto)
jounce_layer(defs common/defs USES base geometry physics wire)
