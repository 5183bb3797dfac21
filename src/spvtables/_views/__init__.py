"""What the generated classes of `spvtables.ops` are made from."""
