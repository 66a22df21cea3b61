"""The lid-driven cavity, by the lattice Boltzmann method (D2Q9, one relaxation time).

A lid slides over a square box of fluid and drives a vortex. This prints the flow along the vertical centre line, and
draws the streamlines. It is a plain NumPy program: with `import numpy as np` it runs on the CPU.

    python examples/python/cavity.py --size 128 --reynolds 400 --plot cavity.png
"""

import argparse
from typing import Any

import wgtensor as np

# The nine velocities (x, y) of the lattice, their weights, and the number of each one's opposite.
VELOCITIES = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
WEIGHTS = [4 / 9] + [1 / 9] * 4 + [1 / 36] * 4
OPPOSITE = [VELOCITIES.index((-x, -y)) for x, y in VELOCITIES]
# In cells a step. It has to be well below the speed of sound, 0.577.
LID_SPEED = 0.1


def solve(size: int, reynolds: float, steps: int, dtype: str) -> tuple[np.ndarray, np.ndarray]:
    """The velocity (u, v) in each cell [y, x], as a fraction of the lid's."""
    relaxation_time = 0.5 + 3 * LID_SPEED * size / reynolds
    cx, cy = np.array(VELOCITIES, dtype).T[:, :, None, None]
    weights = np.array(WEIGHTS, dtype)[:, None, None]

    # What would come from beyond a wall is what hit that wall, sent back. The lid adds its momentum to that.
    y, x = np.ogrid[:size, :size]
    from_lid = y - cy >= size
    from_wall = from_lid | (y - cy < 0) | (x - cx < 0) | (x - cx >= size)
    push = np.where(from_lid, 6 * LID_SPEED * weights * cx, 0)
    opposite = np.array(OPPOSITE)

    def moments(f: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        density = f.sum(axis=0)
        return density, (f * cx).sum(axis=0) / density, (f * cy).sum(axis=0) / density

    f = weights * np.ones((size, size), dtype)
    for _ in range(steps):
        density, u, v = moments(f)
        along = 3 * (cx * u + cy * v)
        equilibrium = weights * density * (1 + along + 0.5 * along**2 - 1.5 * (u**2 + v**2))
        f += (equilibrium - f) / relaxation_time
        streamed = np.stack(
            [np.roll(part, (dy, dx), axis=(0, 1)) for part, (dx, dy) in zip(f, VELOCITIES, strict=True)]
        )
        f = np.where(from_wall, f[opposite] + push, streamed)
    _, u, v = moments(f)
    return u / LID_SPEED, v / LID_SPEED


def draw(u: Any, v: Any, title: str, path: str) -> None:
    from matplotlib.figure import Figure

    centres = [(cell + 0.5) / len(u) for cell in range(len(u))]
    speed: Any = np.hypot(u, v)
    figure = Figure(figsize=(6, 5), layout="constrained")
    axes = figure.subplots()
    figure.colorbar(axes.imshow(speed, origin="lower", extent=(0, 1, 0, 1)), label="speed / lid's speed")
    axes.streamplot(centres, centres, u, v, color="white", linewidth=0.6)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="x", ylabel="y", title=title)
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=64, help="cells along a side")
    parser.add_argument("--reynolds", type=float, default=100)
    parser.add_argument("--steps", type=int, help="by default, until the lid has moved 20 sides")
    parser.add_argument("--dtype", choices=["float32", "float64"], default="float32")
    parser.add_argument("--plot", metavar="FILE", help="where to save a picture, which needs matplotlib")
    options = parser.parse_args()
    if options.size < 2 or not options.reynolds > 0:
        parser.error("the size is at least 2, and the Reynolds number is positive")
    steps = round(20 * options.size / LID_SPEED) if options.steps is None else options.steps

    u, v = solve(options.size, options.reynolds, steps, options.dtype)
    if not np.isfinite(u).all():
        parser.exit(1, "The flow blew up. This Reynolds number needs a larger --size.\n")
    centre_line = u[:, (options.size - 1) // 2 : options.size // 2 + 1].mean(axis=1)
    print("     y         u")
    for row in range(0, options.size, max(options.size // 16, 1)):
        print(f"{(row + 0.5) / options.size:6.3f} {centre_line[row]:9.5f}")
    if options.plot:
        draw(u, v, f"Lid-driven cavity, Re = {options.reynolds:g}", options.plot)


if __name__ == "__main__":
    main()
