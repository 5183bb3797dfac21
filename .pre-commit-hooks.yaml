- id: spvtables-val
  name: validate SPIR-V
  description: Checks SPIR-V binaries and assembly, and with --device whether a device runs them.
  entry: spvtables val
  language: python
  files: (?i)\.(spv|spvasm)$
