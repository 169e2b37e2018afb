# A user's project, which test-install.sh and test-wine.sh build against an unpacked release.
cmake_minimum_required(VERSION 3.16)
project(user C)

find_package(vkfx ${WANTED} REQUIRED)
find_package(vkfx REQUIRED) # as a second part of a project would

set(source "${vkfx_DIR}/../../../examples/c/filter.c")

add_executable(shared "${source}")
target_link_libraries(shared PRIVATE vkfx::vkfx)

add_executable(static "${source}")
target_link_libraries(static PRIVATE vkfx::static)
