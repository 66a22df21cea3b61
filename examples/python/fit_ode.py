"""Fits a model of hares and lynxes to twenty years of fur trade, by Gauss-Newton from many starting points at once.

    python examples/python/fit_ode.py [STARTS [ITERATIONS]]

The model is Lotka and Volterra's. Its cost has false minima, at other periods, so a single start may well end in one.
"""

import sys

import wgtensor as xp
from wgtensor import Array

# Thousands of pelts bought by the Hudson's Bay Company in each year from 1900 to 1920, after C. G. Hewitt (1921).
HARES = [30, 47.2, 70.2, 77.4, 36.3, 20.6, 18.1, 21.4, 22, 25.4, 27.1, 40.3, 57, 76.6, 52.3, 19.5, 11.2, 7.6, 14.6, 16.2, 24.7]  # fmt: skip
LYNXES = [4, 6.1, 9.8, 35.2, 59.4, 41.7, 19, 13, 8.3, 9.1, 7.4, 8, 12.3, 19.5, 45.7, 51.1, 29.7, 15.8, 9.7, 10.1, 8.6]
NAMES = ["births of hares", "deaths of lynxes", "hares eaten", "lynxes fed", "hares in 1900", "lynxes in 1900"]
GUESS = [0.7, 0.7, 0.03, 0.03, 30, 5]


def misfit(logs: Array) -> Array:
    """The logarithms of the model's numbers over the data's, given those of the parameters, which keeps these positive."""
    own, mutual, now = xp.exp(logs).reshape(3, 2)
    growth, meetings = own * xp.asarray([1, -1]), mutual[:, None] * xp.asarray([[0, -1], [1, 0]])

    def change(both: Array) -> Array:
        return both * (growth + meetings @ both)

    years = [now]
    for _ in HARES[1:]:
        # A year is one step of Runge and Kutta's method.
        a = change(now)
        b = change(now + 0.5 * a)
        c = change(now + 0.5 * b)
        now = now + (a + 2 * (b + c) + change(now + c)) * (1 / 6)
        years.append(now)
    return xp.log(xp.stack(years, axis=1) / xp.asarray([HARES, LYNXES])).ravel()


def cost(logs: Array) -> Array:
    return xp.sum(misfit(logs) ** 2) / 2


def improved(logs: Array) -> Array:
    """One step of one fit. It is damped, and kept short while the fit is far off."""
    slopes, errors = xp.jacfwd(lambda logs: (misfit(logs),) * 2, has_aux=True)(logs)
    step = xp.linalg.solve(slopes.T @ slopes + 0.01 * xp.eye(len(logs)), slopes.T @ errors)
    return logs - step / xp.maximum(1, 3 * abs(step).max())


def fit(starts: int, iterations: int) -> tuple[Array, Array, Array]:
    """The best parameters, their standard errors, and the cost at which each start ended."""
    logs = xp.log(xp.asarray(GUESS)) + xp.random.default_rng(0).normal(0, 0.25, (starts, len(GUESS)))
    for _ in range(iterations):
        logs = xp.vmap(improved)(logs)
        xp.eval(logs)
    costs = xp.vmap(cost)(logs)
    best = logs[xp.nanargmin(costs)]
    variance = 2 * xp.nanmin(costs) / (2 * len(HARES) - len(GUESS))
    covariance = variance * xp.linalg.inv(xp.hessian(cost)(best))
    return xp.exp(best), xp.exp(best) * xp.sqrt(xp.diag(covariance)), costs


def main(starts: int = 64, iterations: int = 15) -> None:
    values, errors, costs = fit(starts, iterations)
    print(f"{xp.sum(costs < 1.001 * xp.nanmin(costs))} of {starts} starts found the best fit")
    for name, value, error in zip(NAMES, values.tolist(), errors.tolist(), strict=True):
        print(f"{name:>16} {value:7.3f} +- {error:.3f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
