"""How two modules differ: which id is which, and which instructions are left over."""
