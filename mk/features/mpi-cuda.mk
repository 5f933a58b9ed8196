# The mpi-cuda back end is MPI's ranks around the CUDA back end, and its variants call both.
NEEDS_OF_BACKEND_mpi-cuda := cuda mpi mpi-cuda
LIBRARIES_OF_mpi-cuda = $(LIB)/libspeedlab-mpi.so $(LIB)/libspeedlab-cuda.so
HAVE_mpi-cuda := yes
LIBS_mpi-cuda = $(LIBRARIES_OF_mpi-cuda)
