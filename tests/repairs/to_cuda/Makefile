program: main.hip
	hipcc --offload-arch=gfx942 -std=c++17 main.hip -o program
