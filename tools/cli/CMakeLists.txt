find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)

# The option table and the wording of the help, shared with the program that writes the manual.
set(described ${CMAKE_CURRENT_SOURCE_DIR}/option_table.cpp ${CMAKE_CURRENT_SOURCE_DIR}/option_values.cpp)
add_library(escpipe_options OBJECT ${described})
target_link_libraries(escpipe_options PUBLIC escpipe_jobs fmt::fmt)
target_compile_definitions(escpipe_options INTERFACE ESCPIPE_VERSION="${PROJECT_VERSION}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${described})
add_executable(escpipe_cli ${sources})
set_target_properties(escpipe_cli PROPERTIES OUTPUT_NAME escpipe)
target_link_libraries(escpipe_cli PRIVATE escpipe_options escpipe_server Boost::program_options)
