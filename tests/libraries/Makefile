# `make NAME.printed` builds and runs a program. On an NVIDIA GPU, `make record` writes what the tests expect.
NAMES := $(basename $(wildcard *.expected))
LIBRARIES_blas := -lcublas
LIBRARIES_legacy-blas := -lcublas
LIBRARIES_blaslt := -lcublasLt
LIBRARIES_solver := -lcusolver
LIBRARIES_fft := -lcufft
LIBRARIES_from-c := -lcufft -lcurand -lm
LIBRARIES_sparse := -lcusparse
LIBRARIES_tools := -lnvidia-ml
LIBRARIES_driver := -lcuda -lnvrtc

record: $(NAMES:=.printed)
	for name in $(NAMES); do mv $$name.printed $$name.expected; done

driver.printed: module.fatbin

%.fatbin: %.cu
	nvcc -fatbin $< -o $@

# NVIDIA's libraries print a line of their own for an argument that they refuse.
%.printed:
	nvcc -std=c++17 -w $(wildcard $*.cu $*.c) $(LIBRARIES_$*) -o $*
	./$* >$@.all
	grep -v '^ [*][*] On entry' $@.all >$@
