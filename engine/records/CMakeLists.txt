# escpipe::records: the record formats.

find_package(fmt REQUIRED)
find_package(simdjson CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(escpipe_records STATIC ${sources})
add_library(escpipe::records ALIAS escpipe_records)
target_include_directories(escpipe_records PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(escpipe_records
                      PUBLIC escpipe escpipe_io
                      PRIVATE escpipe_parallel fmt::fmt simdjson::simdjson)
target_include_directories(escpipe_records SYSTEM PRIVATE
                           $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
# Joined into one file, this passes g++'s limit on inlining, which costs short records a tenth.
target_compile_options(escpipe_records PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=100>)
escpipe_install_libraries(escpipe-records escpipe_records)
