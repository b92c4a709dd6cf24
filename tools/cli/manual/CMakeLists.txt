# The manual page and the shell completions, written from the option table and the catalogue.

add_executable(escpipe_manual completions.cpp main.cpp manual_page.cpp)
set_target_properties(escpipe_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(escpipe_manual PRIVATE escpipe_options)

set(share ${PROJECT_BINARY_DIR}/share)
set(pages
    ${share}/man/man1/escpipe.1
    ${share}/bash-completion/completions/escpipe
    ${share}/zsh/site-functions/_escpipe
    ${share}/fish/vendor_completions.d/escpipe.fish)
add_custom_command(OUTPUT ${pages} COMMAND escpipe_manual ${pages} DEPENDS escpipe_manual VERBATIM
                   COMMENT "Writing the manual page and the completions")
add_custom_target(escpipe_pages ALL DEPENDS ${pages})
