"""This package derives the rows under mappings/derived from the installed CUDA and ROCm headers."""
