cmake_minimum_required(VERSION 3.22)
project(jounce VERSION 0.1.0 LANGUAGES C)

option(JOUNCE_TESTS "Build the C tests" OFF)
option(JOUNCE_SANITIZE "Use the address and undefined-behaviour sanitizers, and fail on warnings" OFF)
option(JOUNCE_SANITIZE_THREADS "Use ThreadSanitizer" OFF)
option(JOUNCE_FUZZ "Build the fuzzers, and a daemon that simulates nothing. It needs clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)

# No fused multiply-add, so that generated terrain is the same on every processor.
add_compile_options(-ffp-contract=off)
add_compile_definitions(_GNU_SOURCE JOUNCE_VERSION="${PROJECT_VERSION}")
if(JOUNCE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer -g1 -O1 -Werror)
  add_link_options(${sanitizers})
elseif(JOUNCE_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread -g -O1)
  add_link_options(-fsanitize=thread)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
foreach(package assimp cglm qhull_r icu-uc jansson libcrypto libcurl libprotobuf-c libssl libtiff-4
                libutf8proc libuv spng vulkan yaml-0.1 zlib)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()
find_library(HTTP_PARSER http_parser REQUIRED)
find_library(MESHOPTIMIZER meshoptimizer REQUIRED)
find_library(WSLAY wslay REQUIRED)

include(cmake/Draco.cmake)
include(cmake/Layers.cmake)
include(cmake/Schema.cmake)
include(cmake/Shaders.cmake)
include(cmake/Shaderc.cmake)

add_compile_options(-Wall -Wextra -Wno-missing-braces -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)

# This comes after the generated and the third-party code, which the fuzzers do not steer by.
if(JOUNCE_FUZZ)
  # clang's check of pointers, unlike gcc's, objects to NULL + 0, which is how an empty array ends.
  set(sanitizers -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=pointer-overflow
                 -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -gline-tables-only)
  add_link_options(${sanitizers})
  add_compile_definitions(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
endif()

# From the lowest layers to the highest; see cmake/Layers.cmake.
add_subdirectory(common)
add_subdirectory(platform)
add_subdirectory(gpu)
add_subdirectory(server)
add_subdirectory(clients/c)
jounce_check_layers()
include(cmake/Packages.cmake)

if(EXISTS ${PROJECT_SOURCE_DIR}/tests)
  add_subdirectory(tests)
endif()
