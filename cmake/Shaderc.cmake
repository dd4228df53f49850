# The target `shaderc`. Some distributions' shared library lacks what it needs of glslang and
# SPIRV-Tools, and there the static pieces are linked instead.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES -lshaderc)
check_c_source_compiles(
  "#include <shaderc/shaderc.h>\nint main(void) { return shaderc_compiler_initialize() == 0; }"
  SHADERC_LINKS_ALONE)
unset(CMAKE_REQUIRED_LIBRARIES)

add_library(shaderc INTERFACE)
if(SHADERC_LINKS_ALONE)
  target_link_libraries(shaderc INTERFACE -lshaderc)
else()
  set(pieces)
  foreach(name shaderc_combined glslang MachineIndependent OSDependent OGLCompiler GenericCodeGen
               SPIRV HLSL SPIRV-Tools-opt SPIRV-Tools)
    find_library(SHADERC_PIECE_${name} ${name})
    if(SHADERC_PIECE_${name})
      list(APPEND pieces ${SHADERC_PIECE_${name}})
    endif()
  endforeach()
  find_library(CXX_RUNTIME libstdc++.so.6 REQUIRED)
  target_link_libraries(shaderc INTERFACE -Wl,--start-group ${pieces} -Wl,--end-group ${CXX_RUNTIME})
endif()
