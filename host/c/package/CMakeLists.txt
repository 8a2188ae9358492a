# add_subdirectory(<this folder> pocketply), and then link pocketply::pocketply.
cmake_minimum_required(VERSION 3.13)

if(NOT POCKETPLY_TARGET)
  if(NOT CMAKE_CROSSCOMPILING)
    set(POCKETPLY_TARGET desktop)
  elseif(PICO_PLATFORM STREQUAL "rp2040")
    set(POCKETPLY_TARGET cortex-m0)
  endif()
endif()

set(folder "${CMAKE_CURRENT_LIST_DIR}/lib")
file(GLOB library "${folder}/${POCKETPLY_TARGET}/*pocketply.*")
if(NOT POCKETPLY_TARGET OR NOT library)
  file(GLOB targets RELATIVE "${folder}" "${folder}/*")
  string(REPLACE ";" ", " targets "${targets}")
  message(FATAL_ERROR "Set POCKETPLY_TARGET to one of: ${targets}")
endif()

# Without these, a program would hold every engine and every model.
if(APPLE)
  set(drop_unused "LINKER:-dead_strip")
elseif(MSVC)
  set(drop_unused "LINKER:/OPT:REF")
elseif(WIN32)
  set(drop_unused "LINKER:--gc-sections")
else()
  # The second spares a warning about bare-metal objects, which say nothing of their stack.
  set(drop_unused "LINKER:--gc-sections,-z,noexecstack")
endif()

add_library(pocketply::pocketply STATIC IMPORTED GLOBAL)
set_target_properties(pocketply::pocketply PROPERTIES
  IMPORTED_LOCATION "${library}"
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_LIST_DIR}/include"
  INTERFACE_LINK_OPTIONS "${drop_unused}")
