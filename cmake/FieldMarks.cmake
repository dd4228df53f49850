# Writes the table that server/protocol/field_marks.h declares, from the marks in the schema's
# comments. Fails if a field that could hold an id has no mark, or a mark that does not fit its type.
# The build runs this with FOLDER naming the folder of .proto files, and OUTPUT the C file.
cmake_minimum_required(VERSION 3.22)

set(needs_mark "^(.*(32|64)|string|bytes)$")
set(type_of_plain ".*")
set(type_of_world uint32)
set(type_of_body uint64)
set(type_of_joint uint32)
set(type_of_trigger uint32)
set(type_of_field uint32)
set(type_of_control_rows bytes)
set(type_of_terrain string)
set(type_of_mesh string)

# Sets fields_of_MESSAGE to a list of "type:name:number:mark".
file(GLOB protos ${FOLDER}/*.proto)
foreach(proto ${protos})
  file(READ ${proto} text)
  # These characters have a meaning in CMake's lists.
  string(REGEX REPLACE "[][;\\]" "" text "${text}")
  string(REPLACE "\n" ";" lines "${text}")
  foreach(line IN LISTS lines)
    if(line MATCHES "^message ([A-Za-z0-9]+)")
      set(message ${CMAKE_MATCH_1})
      set(fields_of_${message} "")
    elseif(line MATCHES "^ +(optional |required |repeated )?([A-Za-z0-9_.]+) ([a-z0-9_]+) = ([0-9]+)")
      set(field "${CMAKE_MATCH_2}:${CMAKE_MATCH_3}:${CMAKE_MATCH_4}:")
      if(line MATCHES "// @([a-z_]+)$")
        string(APPEND field ${CMAKE_MATCH_1})
      endif()
      list(APPEND fields_of_${message} ${field})
    endif()
  endforeach()
endforeach()

# Appends the table of a message to the property `tables`, after the tables that it points to.
function(write_table message)
  get_property(is_written GLOBAL PROPERTY written_${message})
  if(is_written)
    return()
  endif()
  set_property(GLOBAL PROPERTY written_${message} TRUE)
  set(rows "")
  foreach(field ${fields_of_${message}})
    string(REPLACE ":" ";" parts "${field}")
    list(POP_FRONT parts type name number mark)
    if(DEFINED fields_of_${type})
      write_table(${type})
      set(row "MARK_MESSAGE, &marks_of_${type}")
    elseif(NOT mark AND NOT type MATCHES "${needs_mark}")
      set(row "MARK_PLAIN, NULL")
    elseif(DEFINED type_of_${mark} AND type MATCHES "^${type_of_${mark}}$")
      string(TOUPPER "MARK_${mark}, NULL" row)
    else()
      message(FATAL_ERROR "${message}.${name} needs a mark that fits a ${type}: see protocol.proto")
    endif()
    string(APPEND rows "    [${number}] = {${row}}, // ${name}\n")
  endforeach()
  set_property(GLOBAL APPEND_STRING PROPERTY tables
               "static const MarkedField fields_of_${message}[] = {\n    {MARK_NONE, NULL},\n${rows}};\n"
               "static const MessageMarks marks_of_${message} = MARKS(fields_of_${message});\n\n")
endfunction()

write_table(Request)
get_property(tables GLOBAL PROPERTY tables)
file(WRITE ${OUTPUT} "#include \"server/protocol/field_marks.h\"\n\n"
                     "#define MARKS(fields) {sizeof(fields) / sizeof *(fields), fields}\n\n"
                     "${tables}"
                     "const MessageMarks *const request_marks = &marks_of_Request;\n")
