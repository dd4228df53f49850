# The library `spirv`: each shader compiled by shaderc's glslc, and embedded as gpu/vulkan/spirv.h declares.
find_program(GLSLC glslc REQUIRED)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS shaders/*.comp shaders/*.vert shaders/*.frag)
set(folder ${PROJECT_BINARY_DIR}/spirv)

set(embedded)
foreach(shader ${shaders})
  file(RELATIVE_PATH file ${PROJECT_SOURCE_DIR}/shaders/kernels ${shader})
  string(MAKE_C_IDENTIFIER ${file} name)
  add_custom_command(
    OUTPUT ${folder}/${name}.inc
    COMMAND ${GLSLC} -O -Werror --target-env=vulkan1.2 -I${PROJECT_SOURCE_DIR} -mfmt=c
            -MD -MF ${folder}/${name}.d -o ${folder}/${name}.inc ${shader}
    DEPENDS ${shader}
    DEPFILE ${folder}/${name}.d
    VERBATIM)
  file(CONFIGURE OUTPUT ${folder}/${name}.c CONTENT [[
#include "gpu/vulkan/spirv.h"
static const uint32_t words[] =
#include "@name@.inc"
;
const Spirv spirv_@name@ = {words, sizeof words};
]] @ONLY)
  list(APPEND embedded ${folder}/${name}.c ${folder}/${name}.inc)
endforeach()

# The kernels that sample fields are embedded as text too, for an operator's functions to go into.
foreach(kernel controllers/lone_hover_far fields/query_fields fields/sample_fields
               fields/solid_field_contacts fields/solid_field_wheels)
  string(MAKE_C_IDENTIFIER ${kernel} name)
  add_custom_command(
    OUTPUT ${folder}/${name}.glsl
    COMMAND ${GLSLC} -E --target-env=vulkan1.2 -I. -o ${folder}/${name}.glsl shaders/kernels/${kernel}.comp
    DEPENDS ${folder}/${name}_comp.inc
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    VERBATIM)
  set(text_file ${folder}/${name}_glsl.c)
  configure_file(cmake/text.c.in ${text_file} @ONLY)
  set_source_files_properties(${text_file} PROPERTIES OBJECT_DEPENDS ${folder}/${name}.glsl
                                                      COMPILE_OPTIONS -fno-lto)
  list(APPEND embedded ${text_file})
endforeach()

add_library(spirv STATIC ${embedded})
target_include_directories(spirv PRIVATE ${PROJECT_SOURCE_DIR})
