# A Cortex-M0 with no C library at all, so a library that allocated would not link.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_CXX_COMPILER arm-none-eabi-g++)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m0 -mthumb -ffreestanding")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-nostdlib -Wl,--fatal-warnings -T${CMAKE_CURRENT_LIST_DIR}/memory.ld")
set(CMAKE_C_STANDARD_LIBRARIES -lgcc)
set(POCKETPLY_TARGET cortex-m0)
