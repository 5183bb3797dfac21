"""The text form: the assembler and the disassembler."""
