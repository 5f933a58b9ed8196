# FFTW's OpenMP libraries, which pkg-config does not describe and some packages leave out.

CFLAGS_fftw_omp := $(CFLAGS_fftw)
LIBS_fftw_omp := -lfftw3_omp -lfftw3f_omp $(LIBS_fftw)
FFTW_OMP_LINKS := $(if $(HAVE_fftw),$(shell $(CC) -shared -nostdlib $(LDFLAGS) $(LIBS_fftw_omp) -o /dev/null 2>/dev/null && echo yes))
$(eval $(call feature,fftw_omp,$(FFTW_OMP_LINKS),built without FFTW and its OpenMP libraries; install libfftw3-dev and build again))
