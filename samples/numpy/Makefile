MESICC ?= mesicc

libheat.so: heat.mc
	$(MESICC) -shared -fPIC heat.mc -o $@
