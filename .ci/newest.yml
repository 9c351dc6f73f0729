# The newest of each, on the C library of RHEL 8.
channels: [conda-forge, nodefaults]
dependencies:
  - gxx >=16
  - clangxx >=22
  - sysroot_linux-64 =2.28
  - cmake >=4
  - make
  - cli11 >=2.6
  - fmt >=12
  - libboost-headers >=1.91
  - nlohmann_json >=3.12
  - simdjson >=4
  - zlib
