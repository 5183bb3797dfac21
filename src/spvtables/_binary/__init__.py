"""Words to `Instruction`, `Module` and `Header`, and back."""
