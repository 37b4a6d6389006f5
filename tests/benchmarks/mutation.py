"""`python -m tests.benchmarks.mutation [MODULE...]` asks whether the kernel's tests notice a fault.

It makes one small change at a time to a temporary copy of the kernel, and runs tests/kernel up to
the first failure. A change that no test notices must have its reason in mutation_survivors.toml.
"""

import argparse
import ast
import copy
import importlib
import os
import resource
import shutil
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
KERNEL = Path("sphinx_docalc/kernel")
SURVIVORS = Path(__file__).with_name("mutation_survivors.toml")
# A mutant that runs away is stopped, and counts as noticed.
MAX_CPU_SECONDS, MAX_BYTES = 25, 2**31

OPERATORS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.Div: ast.Mult,
    ast.Pow: ast.Mult,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.BitXor: ast.BitOr,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.LtE,
    ast.Gt: ast.GtE,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
}
NAMES = {"all": "any", "any": "all", "min": "max", "max": "min"}


def variants(node):
    """What could stand for this node by mistake."""

    def but(**fields):
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    def without_each(field):
        items = getattr(node, field)
        return [but(**{field: items[:at] + items[at + 1 :]}) for at in range(len(items))]

    match node:
        case ast.BoolOp():
            yield from without_each("values")
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            yield from (left, right)
        case ast.AugAssign(op=op):
            yield from (ast.Pass(), but(op=OPERATORS[type(op)]()))
        case ast.Compare(ops=[op]) if type(op) in OPERATORS:
            yield but(ops=[OPERATORS[type(op)]()])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse)
        case ast.If():
            yield but(test=ast.Constant(False))
        case ast.comprehension():
            yield from without_each("ifs")
        case ast.Call():
            yield from without_each("keywords")
        case ast.Name(name) if name in NAMES:
            yield but(id=NAMES[name])
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield ast.Constant(value + 1)
        case ast.Expr(ast.Call()) | ast.Continue() | ast.Break():
            yield ast.Pass()


def places(node, function=None):
    """Each node inside a function, as the function's name, the node's holder, and its key there."""
    if isinstance(node, ast.FunctionDef):
        function = function or node.name
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns", "decorator_list"):
            holder, keys = (value, range(len(value))) if isinstance(value, list) else (vars(node), [field])
            for key in keys:
                if isinstance(holder[key], ast.AST):
                    if function:
                        yield function, holder, key
                    yield from places(holder[key], function)


def mutants(path):
    """Each mutant's name and source. The name has no line number, so it outlasts edits elsewhere."""
    tree = ast.parse(path.read_text("utf-8"))
    seen = Counter()
    for function, holder, key in list(places(tree)):
        original = holder[key]
        for variant in variants(original):
            before, after = (ast.unparse(each).strip().splitlines()[0] for each in (original, variant))
            seen[name := f"{path.stem}.{function}: {before} => {after}"] += 1
            holder[key] = variant
            yield name + (f" #{seen[name]}" if seen[name] > 1 else ""), ast.unparse(tree)
        holder[key] = original


def passes(path, source):
    """Whether the tests pass with this source. A fork saves importing the libraries each time."""
    original = path.read_bytes()
    path.write_text(source, "utf-8")
    shutil.rmtree(path.with_name("__pycache__"), ignore_errors=True)
    if not (child := os.fork()):
        status = 1
        try:
            for limit, most in ((resource.RLIMIT_CPU, MAX_CPU_SECONDS), (resource.RLIMIT_AS, MAX_BYTES)):
                resource.setrlimit(limit, (most, most))
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            options = ["-x", "--tb=no", "--noconftest", "--assert=plain", "-p", "no:cacheprovider"]
            status = pytest.main(["tests/kernel", *options])
        finally:
            os._exit(status)
    status = os.waitpid(child, 0)[1]
    path.write_bytes(original)
    return status == 0


def survivors(folder, modules, wanted=lambda name: True):
    """The number of mutants, and the names of those that pass the tests."""
    for part in ("sphinx_docalc", "tests"):
        shutil.copytree(ROOT / part, folder / part)
    shutil.copy(ROOT / "pyproject.toml", folder)
    os.chdir(folder)
    sys.path.insert(0, str(folder))
    sys.modules.pop("tests", None)
    sys.dont_write_bytecode = False
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for library in ("networkx", "msgspec"):
        importlib.import_module(library)
    if not passes(KERNEL / "__init__.py", "") or passes(KERNEL / "__init__.py", "raise ImportError"):
        sys.exit("The tests must pass as things are, and must import the copy.")
    count, found = 0, []
    for module in modules:
        path = KERNEL / f"{module}.py"
        for name, source in mutants(path):
            if wanted(name):
                count += 1
                if passes(path, source):
                    found.append(name)
                    print("survived:", name, flush=True)
    return count, found


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.mutation")
    parser.add_argument("modules", nargs="*", metavar="MODULE", help="such as rules; default: all")
    known = sorted(path.stem for path in (ROOT / KERNEL).glob("*.py"))
    modules = parser.parse_args().modules or known
    if unknown := set(modules).difference(known):
        parser.error(f"the kernel has no module {unknown.pop()}")
    accepted = tomllib.loads(SURVIVORS.read_text("utf-8"))
    kinds = {name: kind for kind, reasons in accepted.items() for name in reasons}
    with tempfile.TemporaryDirectory() as folder:
        count, found = survivors(Path(folder), modules)
        os.chdir(ROOT)
    print(f"\n{count} mutants, {count - len(found)} killed")
    for kind, number in Counter(kinds.get(name, "unexplained") for name in found).items():
        print(f"{number} {kind}")
    for name in sorted(kinds.keys() ^ set(found)):
        if name.partition(".")[0] in modules:
            print("listed, but no longer survives:" if name in kinds else "unexplained:", name)
    return not kinds.keys() >= set(found)


if __name__ == "__main__":
    sys.exit(main())
