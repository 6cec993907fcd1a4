"""Has mutmut make the mutants of a file."""

import ast
import difflib
from collections import Counter

import libcst
from mutmut.mutation.file_mutation import create_mutations, deep_replace

from tests.mutation.mutant import Mutant


def lines_of(node):
    return range(node.lineno, node.end_lineno + 1)


def without_decorators(source, statements):
    """mutmut passes over a decorated function."""
    lines = source.split("\n")
    for node in statements:
        if isinstance(node, ast.FunctionDef) and node.col_offset <= 4:
            for decorator in node.decorator_list:
                if ast.unparse(decorator).split("(")[0] not in ("overload", "functools.wraps"):
                    for line in lines_of(decorator):
                        lines[line - 1] = ""
    return "\n".join(lines)


def difference(original, mutated):
    lines = difflib.unified_diff(original.split("\n"), mutated.split("\n"), n=0)
    return "\n".join([f"  {line[0]} {line[1:].strip()}" for line in lines if line[0] != "@"][2:])


def mutants_of(path):
    source = path.read_text()
    statements = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]
    module, mutations, _, _ = create_mutations(str(path), without_decorators(source, statements))
    originals, seen = {}, Counter()

    def text_of(function):
        return module.code_for_node(function.with_changes(leading_lines=()))

    for mutation in mutations:
        function = mutation.contained_by_top_level_function
        if isinstance(function, libcst.FunctionDef):
            around = [n for n in statements if mutation.source_span.start_line in lines_of(n)]
            outer = next(node for node in around if isinstance(node, ast.FunctionDef))
            if function not in originals:
                originals[function] = text_of(function)
            mutated = text_of(deep_replace(function, mutation.original_node, mutation.mutated_node))
            change = difference(originals[function], mutated)
            seen[outer.name, change] += 1
            name = outer.name + "'" * (seen[outer.name, change] - 1)
            place = path, name, lines_of(outer), lines_of(around[-1])
            yield Mutant(*place, originals[function], mutated, change)
