# The target `draco_mesh`: Draco behind an interface in C, and the daemon's only C++.
enable_language(CXX)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
add_library(draco_mesh STATIC server/import/gltf/draco_mesh.cpp)
target_include_directories(draco_mesh PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(draco_mesh PRIVATE PkgConfig::draco)

# The C compiler still links the programs, and may be of another make than the C++ one. So this
# library takes neither the sanitizers nor link-time optimization.
set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF)
set_target_properties(draco_mesh PROPERTIES CXX_STANDARD 17 COMPILE_OPTIONS "-Wall;-Wextra"
                                            INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
