# find_package(mesicc) gives:
#
#   mesicc_add_sources(TARGET FILE... [OPTIONS OPTION...])
#       Adds .mc sources, or annotated .c sources, to a target. OPTIONS are mesicc's own.
#   mesicc::runtime
#       What a link needs, and the folder of mc.h. mesicc_add_sources adds it.
#   mesicc_EXECUTABLE
#
# The sources count as C, and mesicc stands in front of the target's C compiler. So they get the
# target's flags, definitions and dependency tracking as any C source does.

if(CMAKE_VERSION VERSION_LESS 3.18)
  set(mesicc_FOUND FALSE)
  set(mesicc_NOT_FOUND_MESSAGE "mesicc needs CMake 3.18 or later")
  return()
endif()

enable_language(C)

function(_mesicc_import)
  get_filename_component(prefix "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" REALPATH)
  get_filename_component(prefix "${prefix}/../../.." ABSOLUTE)
  find_program(mesicc_EXECUTABLE mesicc PATHS "${prefix}/bin" "${prefix}" NO_DEFAULT_PATH REQUIRED)
  execute_process(COMMAND "${mesicc_EXECUTABLE}" --link-flags
                  OUTPUT_VARIABLE line RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "'${mesicc_EXECUTABLE} --link-flags' failed: ${status}")
  endif()

  separate_arguments(options UNIX_COMMAND "${line}")
  set(libraries ${options})
  list(FILTER libraries INCLUDE REGEX "^-l")
  list(FILTER options EXCLUDE REGEX "^-l")
  set(headers "${prefix}/include")
  if(NOT EXISTS "${headers}/mc.h") # A build folder.
    set(headers "${prefix}/lib/mesicc")
  endif()
  add_library(mesicc::runtime INTERFACE IMPORTED)
  set_target_properties(mesicc::runtime PROPERTIES
                        INTERFACE_INCLUDE_DIRECTORIES "${headers}"
                        INTERFACE_LINK_OPTIONS "${options}"
                        INTERFACE_LINK_LIBRARIES "${libraries}")
endfunction()

if(NOT TARGET mesicc::runtime)
  _mesicc_import()
endif()

function(mesicc_add_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" OPTIONS)
  foreach(source IN LISTS given_UNPARSED_ARGUMENTS)
    get_filename_component(source "${source}" ABSOLUTE)
    target_sources(${target} PRIVATE "${source}")
    set_property(SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY LANGUAGE C)
    set_property(SOURCE "${source}" TARGET_DIRECTORY ${target}
                 APPEND PROPERTY COMPILE_OPTIONS ${given_OPTIONS})
  endforeach()
  set_property(TARGET ${target} PROPERTY C_COMPILER_LAUNCHER "${mesicc_EXECUTABLE}" --cc)

  # The runtime goes in whatever is linked in the end. Properties serve where target_link_libraries
  # would clash with the signature that the project uses.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES mesicc::runtime)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES mesicc::runtime)
  else()
    get_target_property(headers mesicc::runtime INTERFACE_INCLUDE_DIRECTORIES)
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${headers}>")
  endif()
endfunction()
