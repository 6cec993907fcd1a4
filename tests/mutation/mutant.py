"""A mutant, and the two ways to put it into the running package."""

import ast
import gc
import importlib
import pkgutil
import sys
import textwrap
from collections import defaultdict
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple


class Mutant(NamedTuple):
    path: Path
    name: str
    function: range
    statement: range
    original: str
    mutated: str
    change: str

    @property
    def key(self):
        """What a ledger knows it by. This survives edits to the lines around it."""
        return f"{self.path.name} {self.name}\n{self.change}"

    def __str__(self):
        return f"{self.path}:{self.statement.start} {self.name}\n{self.change}"


def import_package(name):
    package = importlib.import_module(name)
    for module in pkgutil.walk_packages(vars(package).get("__path__", []), f"{name}."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)


def codes_in(code):
    """The code of a function, then that of each function inside it."""
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return [code, *(found for each in inner for found in codes_in(each))]


class Probes(ast.NodeTransformer):
    """Has each statement in a function note its line in `REACHED`, far quicker than a tracer."""

    def __init__(self, path):
        self.path = path

    def visit(self, node):
        node = self.generic_visit(node)
        if not isinstance(node, ast.stmt) or not node.col_offset:
            return node
        place = f"{self.path}:{node.lineno}"
        return [ast.parse(f"REACHED[{place!r}] = True").body[0], node]


class LiveFunctions:
    """The functions in memory that were defined in some files."""

    def __init__(self, paths):
        first_lines = {
            (str(path.resolve()), min(n.lineno for n in [node, *node.decorator_list]), node.name): (
                path,
                node.lineno,
            )
            for path in paths
            for node in ast.walk(ast.parse(path.read_text()))
            if isinstance(node, ast.FunctionDef)
        }
        self.by_line, self.by_code = {}, defaultdict(list)
        for live in [live for live in gc.get_objects() if type(live) is FunctionType]:
            code = live.__code__
            self.by_code[id(code)].append(live)
            if place := first_lines.get((code.co_filename, code.co_firstlineno, code.co_name)):
                self.by_line[place] = live

    def install(self, mutant, edit=lambda tree: tree):
        """Change the function in place, so that decorators and importers all hold the mutant."""
        live = self.by_line[mutant.path, mutant.function.start]
        # In a class, where `super()` compiles, and on the lines that the function has in its file.
        holder, made = ast.parse("class Holder: pass"), {}
        tree = edit(ast.parse("\n" * (mutant.function.start - 1) + mutant.mutated))
        holder.body[0].body = ast.fix_missing_locations(tree).body
        exec(compile(holder, live.__code__.co_filename, "exec"), live.__globals__, made)
        function = vars(made["Holder"])[live.__code__.co_name]
        old, new = codes_in(live.__code__), codes_in(function.__code__)
        # Closures that it has already made, as a decorator has, change with it where they can.
        if [code.co_freevars for code in old] == [code.co_freevars for code in new]:
            for before, after in zip(old[1:], new[1:]):
                for closure in self.by_code[id(before)]:
                    closure.__code__ = after
        for attribute in ("__code__", "__defaults__", "__kwdefaults__"):
            setattr(live, attribute, getattr(function, attribute))


def forget_imports(mutant=None):
    """Have the package and its tests imported again, with the mutant in its file, if any."""
    for name in list(sys.modules):
        if name.partition(".")[0] in ("refmlc", "tests") and "mutation" not in name:
            del sys.modules[name]
    if mutant:
        lines = mutant.path.read_text().split("\n")
        first, stop = mutant.function.start - 1, mutant.function.stop - 1
        lines[first:stop] = [textwrap.indent(mutant.mutated, lines[first].partition("def")[0])]
        path, get_code = str(mutant.path.resolve()), SourceFileLoader.get_code
        SourceFileLoader.get_code = lambda loader, name: (
            compile("\n".join(lines), path, "exec")
            if loader.path == path
            else get_code(loader, name)
        )
