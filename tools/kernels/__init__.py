"""This package generates seeded kernels in the idioms of real code, to compare an NVIDIA GPU with a conversion."""
