# hypre, the peer for multigrid. It has no file for pkg-config; HYPRE_HOME names a folder with include/ and lib/.

CFLAGS_hypre := -isystem $(if $(HYPRE_HOME),$(HYPRE_HOME)/include,/usr/include/hypre)
LIBS_hypre := $(if $(HYPRE_HOME),$(call with_rpath,-L$(HYPRE_HOME)/lib)) -lHYPRE
$(eval $(call feature,hypre,$(call has_header,HYPRE_parcsr_ls.h,$(CFLAGS_hypre) $(CFLAGS_mpi)),built without hypre; install libhypre-dev and build again))
REPORTED_FEATURES += hypre
