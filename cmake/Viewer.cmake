# Embeds the viewer in the daemon, as server/transport/viewer_files.h declares, if `npm run build` has made it.
set(JOUNCE_VIEWER_DIR ${PROJECT_SOURCE_DIR}/clients/web/dist/viewer CACHE PATH "The built viewer")
option(JOUNCE_REQUIRE_VIEWER "Fail if the viewer has not been built" OFF)

file(GLOB packed CONFIGURE_DEPENDS ${JOUNCE_VIEWER_DIR}/*.gz)
if(JOUNCE_REQUIRE_VIEWER AND NOT packed)
  message(FATAL_ERROR "${JOUNCE_VIEWER_DIR} has no viewer. In clients/web run: npm ci && npm run build")
endif()

set(contents "")
set(entries "")
set(files)
foreach(gzip ${packed})
  string(REGEX REPLACE "[.]gz$" "" plain ${gzip})
  get_filename_component(name ${plain} NAME)
  string(MAKE_C_IDENTIFIER page_${name} symbol)
  string(APPEND contents "EMBED(${symbol}, \"${plain}\");\nEMBED(${symbol}_gz, \"${gzip}\");\n")
  # The hash changes the source with the files, so that no compiler cache gives an older viewer.
  file(SHA256 ${plain} hash)
  string(APPEND entries
         "    {\"/${name}\", ${symbol}, ${symbol}_end, ${symbol}_gz, ${symbol}_gz_end}, // ${hash}\n")
  list(APPEND files ${plain} ${gzip})
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})

set(source ${PROJECT_BINARY_DIR}/page_files.c)
file(CONFIGURE OUTPUT ${source} CONTENT [[
#include "server/transport/viewer_files.h"
#define EMBED(name, path) \
  __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n" #name "_end:\n.popsection"); \
  extern const uint8_t name[], name##_end[]
@contents@
const ViewerFile page_files[] = {
@entries@    {0}};
]] @ONLY)
set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -fno-lto)
target_sources(transport PRIVATE ${source})
