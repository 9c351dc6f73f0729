# All that it takes to build and test hopmark, apart from the MPI library: that stays the site's own.
# scripts/quickstart and scripts/test install it into build/tools where they cannot use apt.
name: hopmark
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx >=11
  - cmake >=3.21
  - make
  - cli11 >=2.1
  - fmt >=8
  - libboost-headers
  - nlohmann_json >=3.10
  - simdjson >=3
  - zlib
  - gmock
  - gtest
  - rapidcheck
