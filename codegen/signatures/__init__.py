"""The signature language, which docs/signatures.md explains.

`tables` reads the lines and fits them to the grammar, `patterns` parses one term, `forms` lists the
types that a term can name, and `checks` turns lines into the tests that the template prints.
"""
