MESICC ?= mesicc
CUDA ?= /usr/local/cuda

power: power.mc
	$(MESICC) -isystem $(CUDA)/include power.mc -o $@ \
	    -L$(CUDA)/lib64 -Wl,-rpath,$(CUDA)/lib64 -lcublas
