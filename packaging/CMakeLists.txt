include(CMakePackageConfigHelpers)

# The program finds its modules beside itself, so bin/ has only a link to it.
set(home lib/golbench)
get_property(modules GLOBAL PROPERTY golbench_modules)
install(TARGETS golbench EXPORT golbench DESTINATION ${home})
foreach(module IN LISTS modules)
  install(TARGETS ${module} DESTINATION ${home}/modules)
endforeach()
file(CREATE_LINK ../${home}/golbench ${CMAKE_CURRENT_BINARY_DIR}/golbench SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/golbench DESTINATION bin)

add_library(interface INTERFACE)
install(TARGETS interface EXPORT golbench INCLUDES DESTINATION include)
install(FILES ../include/golbench.h DESTINATION include)
install(EXPORT golbench FILE golbenchConfig.cmake NAMESPACE golbench:: DESTINATION lib/cmake/golbench)
write_basic_package_version_file(golbenchConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/golbenchConfigVersion.cmake DESTINATION lib/cmake/golbench)

install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME golbench)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION share/doc/golbench)
install(DIRECTORY ../docs ../examples ../results DESTINATION share/doc/golbench)
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT golbench.1 DEPENDS golbench manual-page VERBATIM
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual-page $<TARGET_FILE:golbench> golbench.1)
  add_custom_target(manual_page ALL DEPENDS golbench.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/golbench.1 DESTINATION share/man/man1)
endif()

# Only the tarball carries the libraries that the program itself needs.
set_target_properties(golbench PROPERTIES INSTALL_RPATH $ORIGIN/lib)
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES $<TARGET_FILE:golbench> RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|gcc_s|stdc..)[.]so")
  foreach(library IN LISTS libraries)
    get_filename_component(name ${library} NAME)
    file(REAL_PATH ${library} library)
    file(INSTALL ${library} DESTINATION ${CMAKE_INSTALL_PREFIX}/lib/golbench/lib RENAME ${name})
  endforeach()
]] COMPONENT libraries EXCLUDE_FROM_ALL)

set(CPACK_PACKAGE_CONTACT "The golbench authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Checks and times Game of Life kernels on CPUs, GPUs and clusters")
set(CPACK_PACKAGE_DESCRIPTION "It runs them bit for bit against a reference, and writes tables and plots.")
set(CPACK_PACKAGE_FILE_NAME golbench-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS gnuplot-nox)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/per_generator.cmake)
set(CPACK_GOLBENCH_BUILD ${PROJECT_BINARY_DIR})
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
