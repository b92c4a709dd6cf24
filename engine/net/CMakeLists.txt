# escpipe::net: filters on Boost.Asio streams, and the server behind `escpipe serve`.

find_package(Boost 1.81 CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(escpipe_net STATIC address.cpp net_error.cpp pump_buffer.cpp server.cpp unchanged.cpp)
add_library(escpipe::net ALIAS escpipe_net)
target_include_directories(escpipe_net PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(escpipe_net PUBLIC escpipe Boost::headers Threads::Threads)
escpipe_install_libraries(escpipe-net escpipe_net)

add_library(escpipe_server INTERFACE)
target_link_libraries(escpipe_server INTERFACE escpipe_net)
