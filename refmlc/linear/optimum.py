"""The default solver: the optimum to a stated tolerance, or an error that says why not."""


from refmlc.core.errors import ConvergenceError
from refmlc.core.inputs import in_rows
from refmlc.linear.algebra import moved
from refmlc.linear.arithmetic import FLOATS, decimals
from refmlc.linear.newton import newton
from refmlc.linear.objective import Objective
from refmlc.linear.problem import Lines, Problem


def optimum(problem: Problem) -> Lines:
    design = problem.features.design(problem.fit_intercept)
    point = [0.0] * (len(design.columns) * (len(problem.classes) - 1))
    for arithmetic in (FLOATS, decimals(40), decimals(120)):
        with arithmetic.context():
            try:
                point = list(map(arithmetic.number, point))
                for state, step, _ in newton(Objective(problem, design, arithmetic), point):
                    point = state.point
                point = moved(point, 1, step)
                break
            except ArithmeticError:
                pass
    else:
        raise ConvergenceError("no optimum was reached")
    lines = [design.unscaled(line) for line in in_rows(point, len(design.columns))]
    if problem.logistic:
        return lines
    lines.insert(0, design.unscaled([]))
    means = [sum(column) / len(lines) for column in zip(*lines)]
    return [[a - b for a, b in zip(line, means)] for line in lines]
