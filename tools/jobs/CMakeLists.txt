# escpipe::jobs: the library behind the command.

find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(escpipe_jobs STATIC ${sources})
add_library(escpipe::jobs ALIAS escpipe_jobs)
target_include_directories(escpipe_jobs PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(escpipe_jobs
                      PUBLIC escpipe escpipe_io escpipe_records
                      PRIVATE escpipe_archive escpipe_parallel fmt::fmt)
escpipe_install_libraries(escpipe-jobs escpipe_jobs)
