#!/bin/sh
echo '__global__ void shift(unsigned *out, int width) { *out = (*out << width) + warpSize; }'
echo 'void start_shift(unsigned *out) { shift<<<1, 1>>>(out, 32); }'
