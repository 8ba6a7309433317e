# The private environment that ./course makes when the machine's own tools do not suffice.
name: warpwise
channels:
  - conda-forge
  - nodefaults
dependencies:
  - benchmark=1.9
  - clangxx=22
  - cli11=2.6
  - cmake=4.4
  - fmt=12
  - gtest=1.17
  - gxx=13
  - libpng=1.6
  - ninja=1.13
  - nlohmann_json=3.12
  - openblas=0.3
  - zlib=1.3
