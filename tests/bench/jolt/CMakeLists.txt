# A project of its own, since nothing else needs Jolt or a C++ compiler.
cmake_minimum_required(VERSION 3.22)
project(jounce-peer-jolt LANGUAGES CXX)

find_package(Jolt REQUIRED)
add_executable(jounce-peer-jolt main.cpp drivers.cpp joints.cpp)
target_compile_features(jounce-peer-jolt PRIVATE cxx_std_17)
# Jolt's headers must see the definitions that its library was built with, which Release would not give.
target_compile_definitions(jounce-peer-jolt PRIVATE NDEBUG)
target_compile_options(jounce-peer-jolt PRIVATE -O3 -fno-rtti -Wall -Wextra)
target_include_directories(jounce-peer-jolt PRIVATE ../../..)
target_link_libraries(jounce-peer-jolt Jolt::Jolt)
