"""`diff`: joins the comparison of instructions with that of interfaces, and shows the result."""
