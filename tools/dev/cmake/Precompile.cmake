# Most of the time to compile a small file goes to the standard headers. A release build does without
# this, so that it finds missing includes, and clang-tidy and ccache can read its commands.

set(headers algorithm array chrono filesystem functional map memory mutex optional span stdexcept
    string string_view thread vector)
list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
foreach(name objects io parallel records archive jobs cli)
  if(TARGET escpipe_${name})
    target_precompile_headers(escpipe_${name} PRIVATE ${headers})
  endif()
endforeach()
