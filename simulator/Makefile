# Builds the simulator as libraries that take the place of ROCm's. OUT is for the results and SDK is ROCm's folder. LLVM and
# KISSFFT are the prefixes of those libraries.
SDK := /usr
real = $(firstword $(wildcard $(SDK)/lib/$1 $(shell $(CXX) -print-file-name=$1)))
SOURCES := $(wildcard machine/*.cpp runtime/*.cpp translate/*.cpp)
OBJECTS := $(SOURCES:%.cpp=$(OUT)/%.o)
# A library is simulated only if it is installed, since no program can call it otherwise.
LIBRARIES := $(foreach name,$(notdir $(basename $(wildcard libraries/hip*))),$(if $(call real,lib$(name).so),$(name)))
CXXFLAGS := -std=c++23 -O2 -fPIC -fno-semantic-interposition -Wall -Wextra $(STRICT) -Wno-deprecated-declarations \
	$(foreach prefix,$(filter-out /usr,$(LLVM) $(SDK) $(KISSFFT)),-isystem $(prefix)/include) -D__HIP_PLATFORM_AMD__ \
	-include algorithm -include utility

all: $(OUT)/libamdhip64.so $(LIBRARIES:%=$(OUT)/lib%.so)
.SECONDARY:
.SECONDEXPANSION:

# A process can hold only one LLVM of a version, and hipRTC needs ROCm's own if that is a shared library.
LLVM_FOLDER := $(dir $(or $(call real,$(notdir $(realpath $(LLVM)/lib/libLLVM.so))),$(LLVM)/lib/))

$(OUT)/libamdhip64.so: $(OBJECTS) $(OUT)/amdhip64.rest.o $(OUT)/amdhip64.versions
	$(CXX) -shared -o $@ $(filter %.o,$^) -Wl,--version-script=$(OUT)/amdhip64.versions,-z,defs,-Bsymbolic \
		$(LLVM)/lib/libLLVM.so -Wl,-rpath,$(LLVM_FOLDER) -Wl,--no-as-needed -lgcc_s -lm
	for major in 6 7; do ln -sf libamdhip64.so $@.$$major; done

# A library is one file, or one folder.
objects_of = $(patsubst %.cpp,$(OUT)/%.o,$(wildcard libraries/$1.cpp libraries/$1/*.cpp))
$(OUT)/lib%.so: $$(call objects_of,$$*) $(OUT)/%.rest.o
	$(CXX) -shared -o $@ $^ $(call real,libamdhip64.so) -Wl,-Bsymbolic
	ln -sf $(@F) $(OUT)/$$(objdump -p $(call real,$(@F)) | sed -n 's/ *SONAME *//p')

library_of = $(if $(filter libraries/%,$1),$(word 2,$(subst /, ,$1)),amdhip64)
-include $(wildcard $(OUT)/*/*.d $(OUT)/*/*/*.d)
$(OUT)/%.o: %.cpp Makefile
	echo "  $<"
	mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) -DREAL_LIBRARY='"$(call real,lib$(call library_of,$*).so)"' -MMD -MP -c $< -o $@

# Little time goes into this code, and its headers are slow to optimise.
$(OUT)/translate/%.o: CXXFLAGS += -O0
$(patsubst %,$(OUT)/%.o,runtime/graphs runtime/nodes libraries/hipsolver libraries/hipblas/vectors): CXXFLAGS += -O0

# The real library's functions, each with its version if it has one.
$(OUT)/%.exports: Makefile
	mkdir -p $(@D)
	nm -D --defined-only $(call real,lib$*.so) | sed -n '/[^@]@[^@]/d; s/@@/ /; s/.* T //p' >$@

$(OUT)/%.versions: $(OUT)/%.exports
	awk '{ names[$$2] = names[$$2] $$1 "; " } END { for (v in names) print v " { global: " names[v] "local: *; };" }' $< >$@

# This stands in for the functions that no source defines.
$(OUT)/%.rest.o: $(OUT)/%.exports rest.awk stop.h
	awk -v real='$(if $(filter hiprand,$*),$(call real,lib$*.so))' -f rest.awk $< | \
		$(CXX) -fPIC -include stop.h -x c++ -c - -o $@
