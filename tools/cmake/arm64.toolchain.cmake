# Cross-compiles for ARM64 Linux with Clang, GCC 16's C++ library and Debian's C library, and runs tests under
# qemu-user. `tools/dev sysroot` fetches the C++ library, and the others unless $CREEL_ARM64_SYSROOT has them.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER clang++-22)
set(CMAKE_CXX_COMPILER_TARGET aarch64-linux-gnu)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)

cmake_path(SET cache NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../.cache)
file(GLOB gcc ${cache}/arm64-gcc/lib/gcc/*/*)
set(libc /usr/aarch64-linux-gnu)
set(sysroot ${cache}/arm64)
if(DEFINED ENV{CREEL_ARM64_SYSROOT})
  set(sysroot $ENV{CREEL_ARM64_SYSROOT})
endif()
set(sysroot_libraries ${gcc}:${sysroot}/usr/lib/aarch64-linux-gnu:${sysroot}/lib/aarch64-linux-gnu)

set(CMAKE_FIND_ROOT_PATH ${sysroot} ${libc})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# Not for linking: Debian's linker scripts there hold absolute paths.
set(CMAKE_SYSROOT_COMPILE ${libc})
set(CMAKE_CXX_FLAGS_INIT "--gcc-install-dir=${gcc} -isystem ${sysroot}/usr/include/aarch64-linux-gnu")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-B${libc}/lib -L${libc}/lib -Wl,-rpath-link,${sysroot_libraries}")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${libc} -E LD_LIBRARY_PATH=${sysroot_libraries})
