# libjounce against a whole server, over a simulated network and on a simulated clock. The program's
# own sockets_* functions keep the linker from taking those of client_native.
if(JOUNCE_TESTS)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_executable(jounce-netcode-tests ${sources})
  target_link_libraries(jounce-netcode-tests embedded client_native PkgConfig::criterion)
  target_link_options(jounce-netcode-tests PRIVATE
                      LINKER:--wrap=clock_gettime,--wrap=recvmmsg,--wrap=sendmsg)
  set_target_properties(jounce-netcode-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                        ${PROJECT_BINARY_DIR})
endif()
