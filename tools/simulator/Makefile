# Builds the simulator as a library that takes the place of HIP's runtime. `scripts/toolchain simulator` runs this in
# the ROCm toolchain, with OUT for the results and LLVM for the prefix of LLVM's headers and library.
REAL := $(shell $(CXX) -print-file-name=libamdhip64.so)
SOURCES := $(wildcard */*.cpp)
OBJECTS := $(SOURCES:%.cpp=$(OUT)/%.o)
CXXFLAGS := -std=c++23 -O2 -fPIC -fno-semantic-interposition -Wall -Wextra -Werror -Wno-deprecated-declarations \
	-isystem $(LLVM)/include -D__HIP_PLATFORM_AMD__ -DREAL_RUNTIME='"$(REAL)"' -include algorithm -include utility

$(OUT)/libamdhip64.so: $(OBJECTS) $(OUT)/unmodelled.o $(OUT)/versions
	$(CXX) -shared -o $@ $(filter %.o,$^) -Wl,--version-script=$(OUT)/versions,-z,defs,-Bsymbolic \
		$(LLVM)/lib/libLLVM.so -Wl,-rpath,$(LLVM)/lib -Wl,--no-as-needed -lgcc_s -lm
	for major in 6 7; do ln -sf libamdhip64.so $@.$$major; done

$(OUT)/%.o: %.cpp $(wildcard *.h */*.h) Makefile
	mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) -c $< -o $@

# Its code runs once for each program, and LLVM's headers are slow to optimise.
$(OUT)/translate/%.o: CXXFLAGS += -O0

# The real runtime's functions, each with its version.
$(OUT)/exports: Makefile
	mkdir -p $(@D)
	nm -D --defined-only $(REAL) | sed -n 's/.* T \(.*\)@@/\1 /p' >$@

$(OUT)/versions: $(OUT)/exports
	awk '{ names[$$2] = names[$$2] $$1 "; " } END { for (v in names) print v " { global: " names[v] "local: *; };" }' $< >$@

# A function that no source defines stops the run with its name.
$(OUT)/unmodelled.o: $(OUT)/exports stop.h
	awk '{ print "extern \"C\" [[gnu::weak]] void " $$1 "() { simulator::unmodelled(__func__); }" }' $< | \
		$(CXX) -fPIC -include stop.h -x c++ -c - -o $@
