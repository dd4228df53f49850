# The fuzzers, and the device that gpu/CMakeLists.txt chooses with JOUNCE_FUZZ. With JOUNCE_TESTS
# alone neither is built, and their targets only tell clang-tidy how to read the files.
if(NOT JOUNCE_FUZZ AND NOT JOUNCE_TESTS)
  return()
endif()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(generated ${CMAKE_CURRENT_BINARY_DIR})
set(protoc ${PROTOC} --proto_path=${PROJECT_SOURCE_DIR}/proto --proto_path=${here})
file(MAKE_DIRECTORY ${generated}/files)
add_custom_command(
  OUTPUT inputs.pb-c.c inputs.pb-c.h inputs_pb2.py files/prelude
  COMMAND ${protoc} --c_out=${generated} --python_out=${generated} inputs.proto
  COMMAND ${protoc} --encode=fuzz.Script inputs.proto < ${here}/prelude.txtpb > ${generated}/files/prelude
  DEPENDS inputs.proto prelude.txtpb)
add_custom_target(fuzz_inputs ALL DEPENDS inputs.pb-c.h)

# What the null device and the fuzzers themselves do is not worth steering by.
if(JOUNCE_FUZZ)
  add_compile_options(-fno-sanitize=fuzzer-no-link)
endif()

file(GLOB device_sources CONFIGURE_DEPENDS device/*.c)
add_library(null_gpu STATIC EXCLUDE_FROM_ALL ${device_sources})
target_link_libraries(null_gpu PUBLIC base physics platform)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(jounce-fuzz EXCLUDE_FROM_ALL ${sources} ${generated}/inputs.pb-c.c)
add_dependencies(jounce-fuzz fuzz_inputs)
target_include_directories(jounce-fuzz SYSTEM PRIVATE ${generated})
target_compile_definitions(jounce-fuzz PRIVATE FUZZ_FILES="${generated}/files")
target_link_libraries(jounce-fuzz client_native embedded)
target_link_options(jounce-fuzz PRIVATE -fsanitize=fuzzer)
set_target_properties(jounce-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The linker wraps each function that a source names with target.h's REPLACE.
foreach(source ${sources})
  file(STRINGS ${source} options REGEX "^REPLACE")
  list(TRANSFORM options REPLACE "^REPLACE[(](.*)[)].*" "LINKER:--wrap=\\1")
  target_link_options(jounce-fuzz PRIVATE ${options})
endforeach()
