"""What operators, conversions and subscripts mean: plain functions over an `Emitter`."""
