"""Spells an expression of the table for Python numbers, or for numpy lanes.

Both renderings call the library through their first argument, `t`, which knows the types.
"""

import ast
import copy

from codegen.errors import CodegenError
from codegen.semantics.table import Line

# What `NumberLibrary` and `LaneLibrary` both offer. A test holds them to this list.
LIBRARY = frozenset("""
    width ones lowest infinity smallest_normal top_exponent
    min max abs sum any all remainder saturate high_product integer_dot
    reverse_bits count_bits highest_bit join split regroup
    integer real fits is_negative half_of_bits bits_of_half fused frexp ldexp fraction
    rint trunc floor ceil sqrt exp exp2 log log2 pow
    sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh
    construct replicate extract insert pick
    """.split())
_BUILT_INS = ("zip", "len", "range", "enumerate")
_ALLOWED = (
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Call, ast.Name, ast.Constant),
    *(ast.List, ast.Tuple, ast.ListComp, ast.comprehension, ast.Starred, ast.Subscript, ast.Slice),
    *(ast.operator, ast.unaryop, ast.boolop, ast.cmpop, ast.expr_context),
)
_CONTEXT = ast.Name("t")


def _library(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(_CONTEXT, name), list(arguments), [])


class _Rendering(ast.NodeTransformer):
    def __init__(self, helpers: set[str]) -> None:
        self.helpers = helpers
        self.local: set[str] = set()
        self.where = ""

    def spell(self, line: Line, expression: ast.expr) -> str:
        self.where, self.local = line.where, {each.name for each in line.parameters}
        for node in ast.walk(expression):
            is_text = isinstance(node, ast.Constant) and not isinstance(node.value, int | float)
            if is_text or not isinstance(node, _ALLOWED):
                raise CodegenError(f"{line.where}: {ast.unparse(node)} is not allowed here")
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.local.add(node.id)
        return ast.unparse(self.visit(copy.deepcopy(expression)))

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self.local or node.id in _BUILT_INS:
            return node
        if node.id not in LIBRARY:
            raise CodegenError(f"{self.where}: {node.id} is no operand, `let` or library name")
        return ast.Attribute(_CONTEXT, node.id)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        arguments = [self.visit(each) for each in node.args]
        if isinstance(node.func, ast.Name) and node.func.id in self.helpers:
            return ast.Call(ast.Name(f"_{node.func.id}"), [_CONTEXT, *arguments], [])
        call = ast.Call(self.visit(node.func), arguments, [])
        if isinstance(node.func, ast.Name) and node.func.id == "zip":
            call.keywords.append(ast.keyword("strict", ast.Constant(True)))
        return call


class ForNumbers(_Rendering):
    """Python's numbers are wider than a shader's, so each step is wrapped or rounded."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            return _library("fit", _library("divide", node.left, node.right))
        return _library("fit", node)

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return _library("fit", node) if isinstance(node.value, float) else node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        return _library("fit", node) if isinstance(node.op, ast.Invert) else node


class ForLanes(_Rendering):
    """Each lane has its own truth, so choices and logic work on arrays."""

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        is_about_shape = ast.unparse(node.test).startswith("len(")
        self.generic_visit(node)
        return node if is_about_shape else _library("where", node.test, node.body, node.orelse)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        self.generic_visit(node)
        joined = node.values[0]
        for each in node.values[1:]:
            joined = ast.BinOp(
                joined, ast.BitAnd() if isinstance(node.op, ast.And) else ast.BitOr(), each
            )
        return joined

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        return ast.UnaryOp(ast.Invert(), node.operand) if isinstance(node.op, ast.Not) else node
