file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c bench/measure/*.c bench/scenes/*.c bench/standalone/*.c)
add_executable(jounce-bench ${bench_sources})
target_link_libraries(jounce-bench server jounce)
set_target_properties(jounce-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                              BUILD_RPATH_USE_ORIGIN ON)

# Each file of bench/client is a program: decode.c is jounce-bench-decode.
file(GLOB benchmarks CONFIGURE_DEPENDS bench/client/*.c)
foreach(file ${benchmarks})
  get_filename_component(name ${file} NAME_WE)
  add_executable(jounce-bench-${name} ${file})
  target_link_libraries(jounce-bench-${name} client_core server)
  set_target_properties(jounce-bench-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()

if(JOUNCE_TESTS)
  pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)
  file(GLOB test_sources CONFIGURE_DEPENDS support/*.c predict/*.c)
  list(FILTER test_sources EXCLUDE REGEX /support/scene)
  file(GLOB_RECURSE suites CONFIGURE_DEPENDS common/*.c gpu/*.c server/*.c shaders/*.c)
  add_executable(jounce-tests ${test_sources} ${suites})
  target_link_libraries(jounce-tests server client_core PkgConfig::criterion)
  set_target_properties(jounce-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

if(JOUNCE_SANITIZE OR JOUNCE_SANITIZE_THREADS)
  add_library(keep_loaded OBJECT keep_loaded.c)
  target_link_libraries(gpu INTERFACE keep_loaded $<TARGET_OBJECTS:keep_loaded>)
endif()

if(JOUNCE_SANITIZE_THREADS)
  target_sources(jounced PRIVATE seen_openat.c)
  target_link_options(jounced PRIVATE LINKER:--wrap=openat)
endif()

# A folder with a build of its own.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
