# make && mpirun -n 2 ./heat
MESICC ?= mesicc

heat: heat.mc
	MESICC_CC=mpicc $(MESICC) $(MESICCFLAGS) -O2 heat.mc -o heat -lm
