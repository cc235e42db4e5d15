CLANG ?= clang
CUDA_HOME ?= /usr/local/cuda
LIBDEVICE ?= $(CUDA_HOME)/nvvm/libdevice/libdevice.10.bc
ULPGATE ?= ulpgate
DEVICE ?= cpu

.PHONY: check
check: functions.ptx
	$(ULPGATE) run math/f64/erf --device $(DEVICE) --impl $<:library_erf
	$(ULPGATE) run math/f32/exp --device $(DEVICE) --impl $<:short_exp --range -0.5:0.5 --bound 3e-6relative

functions.ptx: functions.c
	$(CLANG) --target=nvptx64-nvidia-cuda -march=sm_75 -Xclang -target-feature -Xclang +ptx70 -O2 -S \
	  -Xclang -mlink-builtin-bitcode -Xclang "$(LIBDEVICE)" -o $@ $<
