# A layer is a folder of sources with a list of the other layers whose headers it may include.
# Every build checks those lists first, and fails on an #include that its layer's list does not allow.
include_guard(GLOBAL)
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR}/.. ABSOLUTE)
set_property(GLOBAL PROPERTY jounce_root ${root})

# jounce_layer(NAME FOLDER [HEADERS_ONLY] [USES LAYER...] [LINKS LIBRARY...])
#
# Makes the static library NAME of the C files in FOLDER, less any main.c. FOLDER is given from the
# project's root. A subfolder that is a layer of its own must be declared first. A folder with no C
# files, such as the shaders', becomes a library of headers. So does any folder with HEADERS_ONLY,
# for a build in which one of the LINKS implements those headers instead.
function(jounce_layer name folder)
  cmake_parse_arguments(PARSE_ARGV 2 layer HEADERS_ONLY "" "USES;LINKS")
  get_property(root GLOBAL PROPERTY jounce_root)
  get_property(taken GLOBAL PROPERTY jounce_layer_files)
  set(patterns c cpp h glsl comp vert frag)
  list(TRANSFORM patterns PREPEND ${root}/${folder}/*.)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  list(REMOVE_ITEM files "" ${taken})
  set_property(GLOBAL APPEND PROPERTY jounce_layer_files ${files})
  set_property(GLOBAL APPEND_STRING PROPERTY jounce_layer_rules
               "declare_layer(${name} ${folder} \"${layer_USES}\" \"${files}\")\n")

  list(FILTER files INCLUDE REGEX "[.]c$")
  list(FILTER files EXCLUDE REGEX "/main[.]c$")
  if(files AND NOT layer_HEADERS_ONLY)
    add_library(${name} STATIC ${files})
    set(scope PUBLIC)
  else()
    add_library(${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(${name} ${scope} ${root})
  target_link_libraries(${name} ${scope} ${layer_USES} ${layer_LINKS})
  add_dependencies(${name} check_layers)
endfunction()

# Call this once, after the last layer.
function(jounce_check_layers)
  get_property(rules GLOBAL PROPERTY jounce_layer_rules)
  get_property(files GLOBAL PROPERTY jounce_layer_files)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckLayers.cmake)
  set(rules_file ${PROJECT_BINARY_DIR}/layers.cmake)
  file(CONFIGURE OUTPUT ${rules_file} CONTENT "${rules}" @ONLY)
  add_custom_command(
    OUTPUT layers.checked
    COMMAND ${CMAKE_COMMAND} -DRULES=${rules_file} -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    DEPENDS ${script} ${rules_file} ${files}
    COMMENT "Checking what each layer includes"
    VERBATIM)
  add_custom_target(check_layers DEPENDS layers.checked)
endfunction()
