add_library(jounce-faults MODULE faults.c)
target_include_directories(jounce-faults SYSTEM PRIVATE ${vulkan_INCLUDE_DIRS})
target_link_libraries(jounce-faults ${CMAKE_DL_LIBS})
set_target_properties(jounce-faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(jounce-disk-faults MODULE disk_faults.c)
target_link_libraries(jounce-disk-faults ${CMAKE_DL_LIBS})
set_target_properties(jounce-disk-faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
