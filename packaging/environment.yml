# The libraries and programs of a full build without CUDA, for those who are not root. docs/building.md has the steps.
name: speedlab
channels:
  - conda-forge
dependencies:
  - pkg-config
  - openmpi
  - openblas
  - libopenblas=*=*openmp*
  - graphicsmagick
  - fftw
  - gnuplot
  - cmocka
