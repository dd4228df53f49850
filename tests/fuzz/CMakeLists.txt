# With JOUNCE_FUZZ, a build by clang in which device/ takes the place of gpu/, in jounced too.
option(JOUNCE_FUZZ "Build the libFuzzer targets, and a daemon that simulates nothing" OFF)
if(NOT JOUNCE_FUZZ AND NOT JOUNCE_TESTS)
  return()
endif()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(made ${CMAKE_CURRENT_BINARY_DIR})
set(protoc ${PROTOC} --proto_path=${PROJECT_SOURCE_DIR}/proto --proto_path=${here})
file(MAKE_DIRECTORY ${made}/files)
add_custom_command(
  OUTPUT inputs.pb-c.c inputs.pb-c.h inputs_pb2.py files/prelude
  COMMAND ${protoc} --c_out=. --python_out=. inputs.proto
  COMMAND ${protoc} --encode=fuzz.Script inputs.proto < ${here}/prelude.txtpb > files/prelude
  DEPENDS inputs.proto prelude.txtpb)
add_custom_target(fuzz_inputs ALL DEPENDS inputs.pb-c.h)

file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB stand_ins CONFIGURE_DEPENDS device/*.c)
add_executable(jounce-fuzz EXCLUDE_FROM_ALL ${sources} ${made}/inputs.pb-c.c)
add_dependencies(jounce-fuzz fuzz_inputs)
target_include_directories(jounce-fuzz SYSTEM PRIVATE ${made})
target_compile_definitions(jounce-fuzz PRIVATE FUZZ_FILES="${made}/files")
if(NOT JOUNCE_FUZZ)
  # It is never built here, and only tells clang-tidy how to read the files.
  target_sources(jounce-fuzz PRIVATE ${stand_ins})
  target_link_libraries(jounce-fuzz client_core server)
  return()
endif()

target_link_libraries(jounce-fuzz client_core server)

set(needs platform physics PkgConfig::cglm)
set_target_properties(gpu PROPERTIES SOURCES "${stand_ins}" LINK_LIBRARIES "${needs}"
                                     INTERFACE_LINK_LIBRARIES "${needs}")
set_target_properties(jounce-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# clang's check of pointers, unlike gcc's, objects to NULL + 0, which is how an empty array ends.
set(sanitizers -fsanitize=address,undefined -fno-sanitize=pointer-overflow -fno-sanitize-recover=all)
get_directory_property(layers DIRECTORY ${PROJECT_SOURCE_DIR} BUILDSYSTEM_TARGETS)
foreach(target ${layers} jounce-fuzz)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "STATIC_LIBRARY|EXECUTABLE" AND NOT target MATCHES "^(schema|draco_mesh)$")
    target_compile_options(${target} PRIVATE ${sanitizers} -gline-tables-only)
    target_link_options(${target} PRIVATE ${sanitizers})
    # What the targets and the stand-in do is not worth steering by.
    if(NOT target MATCHES "^(gpu|jounce-fuzz)$")
      target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    endif()
  endif()
endforeach()

get_target_property(server_layers server INTERFACE_LINK_LIBRARIES)

# Reading these is most of the work of an unoptimized build.
foreach(target geometry sim ${server_layers} client_core jounce-fuzz)
  target_precompile_headers(${target} PRIVATE <cglm/struct/vec3.h>)
endforeach()
foreach(target ${server_layers} client_core jounce-fuzz)
  target_precompile_headers(${target} PRIVATE <common/wire/schema.h>)
endforeach()

target_link_options(jounced PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(jounce-fuzz PRIVATE -fsanitize=fuzzer)
foreach(name clock_gettime thread_pool_create file_path_from hills_generate record_name_build recvmmsg
             sendmsg sim_tick time uncompress EVP_DigestFinal_ex OPENSSL_hexstr2buf_ex)
  target_link_options(jounce-fuzz PRIVATE LINKER:--wrap=${name})
endforeach()
foreach(target ${server_layers})
  target_compile_definitions(${target} PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
endforeach()
