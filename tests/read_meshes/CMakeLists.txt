# The daemon's reader of mesh files, alone: it goes through hundreds in the time of one start-up.
add_executable(jounce-read-meshes main.c)
target_link_libraries(jounce-read-meshes import)
set_target_properties(jounce-read-meshes PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(JOUNCE_FUZZ)
  set_target_properties(jounce-read-meshes PROPERTIES EXCLUDE_FROM_ALL ON)
elseif(JOUNCE_TESTS)
  # The tests look for it beside the daemon.
  add_dependencies(jounced jounce-read-meshes)
endif()
