- id: gpuport
  name: gpuport check
  description: Reports GPU code that won't port between CUDA and HIP.
  entry: gpuport check
  language: rust
  files: (?i)(\.(cu|cuh|hip|c|cc|cpp|cxx|h|hh|hpp|hxx|inl|inc|ipp|tpp|tcc|cmake|mk)|(^|/)(CMakeLists\.txt|(GNU)?Makefile|setup\.py))(\.in)?$
  require_serial: true
