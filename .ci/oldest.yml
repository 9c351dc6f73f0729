# The oldest version of each that docs/installing.md names, on the C library of RHEL 8.
channels: [conda-forge, nodefaults]
dependencies:
  - gxx =11.2
  - sysroot_linux-64 =2.28
  - cmake =3.21
  - make
  - boost-cpp =1.74
  - cli11 =2.3.1
  - fmt =8.0
  - nlohmann_json =3.10.2
  - simdjson =3.10  # Debian 12 has 3.0, which the main build tests
  - zlib =1.2
