find_package(Boost 1.81 CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# escpipe::net: filters on Boost.Asio streams.
add_library(escpipe_net STATIC net_error.cpp pump_buffer.cpp unchanged.cpp)
add_library(escpipe::net ALIAS escpipe_net)
target_include_directories(escpipe_net PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(escpipe_net PUBLIC escpipe Boost::headers Threads::Threads)
if(WIN32)
  # A pump goes on after a write is cancelled, so it must know how much was written. Completion
  # ports do not tell. Without the other macro, errors are worded in the legacy code page.
  target_compile_definitions(escpipe_net PUBLIC BOOST_ASIO_DISABLE_IOCP BOOST_SYSTEM_USE_UTF8)
  target_link_libraries(escpipe_net PUBLIC ws2_32)
endif()
escpipe_install_libraries(escpipe-net escpipe_net)

# The server that filters its connections. It is not installed.
add_library(escpipe_server STATIC address.cpp log.cpp record_filter.cpp server.cpp
            system_${ESCPIPE_SYSTEM}.cpp)
target_link_libraries(escpipe_server PUBLIC escpipe_net escpipe_records PRIVATE fmt::fmt)
