- id: gpuport
  name: gpuport check
  description: Reports GPU code that won't port between CUDA and HIP.
  entry: gpuport check
  language: rust
  files: |
    (?ix)(
      \.(cu|hip|c|cc|cpp|cxx|c\+\+|h|cuh|hh|hpp|hxx|h\+\+|inl|inc|ipp|tpp|tcc|cuinc|cuhpp)(\.cuda)?
      | \.(cmake|mk|mak|make|sh|bash|py)
      | (^|/)(CMakeLists\.txt|CMakePresets\.json|(GNU)?Makefile[^/]*|make\.(config|defs?|rules))
      | (^|/)(configure(\.ac)?|meson\.build|build\.(rs|bazel)|SConstruct|xmake\.lua)
    )(\.in)?$
  require_serial: true
- id: gpuport-repair
  name: gpuport convert
  description: Brings a tree that serves both vendors up to date.
  entry: gpuport convert . --tracked
  language: rust
  pass_filenames: false
  always_run: true
- id: gpuport-header
  name: gpuport header --check
  description: Fails if the header that `args` names is out of date.
  entry: gpuport header --check --emit
  language: rust
  pass_filenames: false
  always_run: true
