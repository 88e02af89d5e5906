# Builds the simulator as libraries that take the place of ROCm's. OUT is for the results, SDK is ROCm's folder, and LLVM is
# the prefix of LLVM's headers and library.
SDK := /usr
real = $(firstword $(wildcard $(SDK)/lib/$1 $(shell $(CXX) -print-file-name=$1)))
SOURCES := $(wildcard machine/*.cpp runtime/*.cpp translate/*.cpp)
OBJECTS := $(SOURCES:%.cpp=$(OUT)/%.o)
# A library is simulated only if it is installed, since no program can call it otherwise.
LIBRARIES := $(foreach name,$(basename $(notdir $(wildcard libraries/*.cpp))),$(if $(call real,lib$(name).so),$(name)))
CXXFLAGS := -std=c++23 -O2 -fPIC -fno-semantic-interposition -Wall -Wextra $(STRICT) -Wno-deprecated-declarations \
	-isystem $(LLVM)/include $(if $(filter-out /usr,$(SDK)),-isystem $(SDK)/include) -D__HIP_PLATFORM_AMD__ \
	-DREAL_RUNTIME='"$(call real,libamdhip64.so)"' -include algorithm -include utility

all: $(OUT)/libamdhip64.so $(LIBRARIES:%=$(OUT)/lib%.so)
.SECONDARY:

$(OUT)/libamdhip64.so: $(OBJECTS) $(OUT)/amdhip64.unmodelled.o $(OUT)/amdhip64.versions
	$(CXX) -shared -o $@ $(filter %.o,$^) -Wl,--version-script=$(OUT)/amdhip64.versions,-z,defs,-Bsymbolic \
		$(LLVM)/lib/libLLVM.so -Wl,-rpath,$(LLVM)/lib -Wl,--no-as-needed -lgcc_s -lm
	for major in 6 7; do ln -sf libamdhip64.so $@.$$major; done

$(OUT)/lib%.so: $(OUT)/libraries/%.o $(OUT)/%.unmodelled.o $(OUT)/libamdhip64.so
	$(CXX) -shared -o $@ $(filter %.o,$^) $(call real,libamdhip64.so) -Wl,-Bsymbolic
	ln -sf $(@F) $(OUT)/$$(objdump -p $(call real,$(@F)) | sed -n 's/ *SONAME *//p')

$(OUT)/%.o: %.cpp $(wildcard *.h */*.h) Makefile
	echo "  $<"
	mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) -c $< -o $@

# Its code runs once for each program, and LLVM's headers are slow to optimise.
$(OUT)/translate/%.o: CXXFLAGS += -O0

# The real library's functions, each with its version if it has one.
$(OUT)/%.exports: Makefile
	mkdir -p $(@D)
	nm -D --defined-only $(call real,lib$*.so) | sed -n '/[^@]@[^@]/d; s/@@/ /; s/.* T //p' >$@

$(OUT)/%.versions: $(OUT)/%.exports
	awk '{ names[$$2] = names[$$2] $$1 "; " } END { for (v in names) print v " { global: " names[v] "local: *; };" }' $< >$@

# A function that no source defines stops the run with its name.
$(OUT)/%.unmodelled.o: $(OUT)/%.exports stop.h
	awk '{ print "extern \"C\" [[gnu::weak]] void " $$1 "() { simulator::unmodelled(__func__); }" }' $< | \
		$(CXX) -fPIC -include stop.h -x c++ -c - -o $@
