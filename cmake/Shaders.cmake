# The library `spirv`: each shader compiled by shaderc's glslc, and embedded as gpu/kernels.h declares.
find_program(GLSLC glslc REQUIRED)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS shaders/*.comp shaders/*.vert shaders/*.frag)
set(folder ${PROJECT_BINARY_DIR}/spirv)

set(records ${PROJECT_SOURCE_DIR}/shaders/physics/records)
set(buffer_tables ${records}/buffers.h ${records}/voxel_buffers.h)
set(kernel_table ${PROJECT_SOURCE_DIR}/gpu/kernels.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${buffer_tables} ${kernel_table})

# GLSL has no enums, so the rows of each table of buffers are numbered here.
set(numbers "")
foreach(table ${buffer_tables})
  file(READ ${table} text)
  string(REGEX MATCHALL "\n +X\\([A-Z0-9_]+" rows "${text}")
  list(TRANSFORM rows REPLACE "^\n +X\\(" "")
  set(number 0)
  foreach(row ${rows})
    string(APPEND numbers "const int BUFFER_${row} = ${number};\n")
    math(EXPR number "${number} + 1")
  endforeach()
  get_filename_component(name ${table} NAME_WE)
  string(TOUPPER ${name} name)
  string(APPEND numbers "const int ${name}_ROW_COUNT = ${number};\n")
endforeach()
file(CONFIGURE OUTPUT ${folder}/buffer_numbers.glsl CONTENT "${numbers}")

# The kernels that sample fields are embedded as text too, for an operator's functions to go into.
file(READ ${kernel_table} text)
string(REGEX MATCH "#define EACH_FIELD_KERNEL[^#]*" field_kernels "${text}")

set(embedded)
foreach(shader ${shaders})
  file(RELATIVE_PATH file ${PROJECT_SOURCE_DIR}/shaders/kernels ${shader})
  string(MAKE_C_IDENTIFIER ${file} name)
  add_custom_command(
    OUTPUT ${folder}/${name}.inc
    COMMAND ${GLSLC} -O -Werror --target-env=vulkan1.2 -I${PROJECT_SOURCE_DIR} -I${folder} -mfmt=c
            -MD -MF ${folder}/${name}.d -o ${folder}/${name}.inc ${shader}
    DEPENDS ${shader}
    DEPFILE ${folder}/${name}.d
    VERBATIM)
  file(CONFIGURE OUTPUT ${folder}/${name}.c CONTENT [[
#include "gpu/vulkan/spirv.h"
static const uint32_t words[] =
#include "@name@.inc"
;
const Spirv spirv_@name@ = {words, sizeof words, "@file@"};
]] @ONLY)
  list(APPEND embedded ${folder}/${name}.c ${folder}/${name}.inc)

  string(REGEX REPLACE "_comp$" "" name ${name})
  if(NOT field_kernels MATCHES " ${name}\\)")
    continue()
  endif()
  add_custom_command(
    OUTPUT ${folder}/${name}.glsl
    COMMAND ${GLSLC} -E --target-env=vulkan1.2 -I. -I${folder} -o ${folder}/${name}.glsl
            shaders/kernels/${file}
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
