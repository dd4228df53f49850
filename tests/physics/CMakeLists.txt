# The physics suites have a program of their own, so that they can run without the validation layers.
# Each area is a folder here, and its suite has the folder's name.
if(JOUNCE_TESTS)
  file(GLOB sources CONFIGURE_DEPENDS */*.c ../support/scene*.c)
  add_executable(jounce-physics-tests ${sources})
  target_link_libraries(jounce-physics-tests server PkgConfig::criterion)
  set_target_properties(jounce-physics-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                        ${PROJECT_BINARY_DIR})
endif()
