"""A blocked product and a reduction on several GPUs, with a process of dask.distributed for each.

    python examples/python/dask_cluster.py --size 4096 --block 1024
    python examples/python/dask_cluster.py --scheduler tcp://HOST:8786

Without a scheduler it starts two workers on this machine, which listen on loopback alone.
"""

# Much of Dask has no types.
# mypy: allow-untyped-calls, allow-subclassing-any, implicit-reexport

import argparse
from collections import Counter
from contextlib import ExitStack
from typing import Any

import dask.array as da
from dask.array.core import normalize_chunks
from dask.sizeof import sizeof
from distributed import Client, LocalCluster, WorkerPlugin, wait

import wgtensor as xp


class OpenAdapter(WorkerPlugin):
    """Gives a worker the GPU of the number that ends its name, wrapping round where there are fewer."""

    # So that workers which outlive a client keep the device that they have.
    name, idempotent = "wgtensor", True

    def setup(self, worker: Any) -> None:
        # A GPU is listed once for each graphics API, and software drivers come last.
        best, *_ = adapters = xp.adapters()
        gpus = [each for each in adapters if (each.backend, each.is_software) == (best.backend, best.is_software)]
        number = str(worker.name).rpartition("-")[2]
        xp.configure(adapter=gpus[int(number) % len(gpus) if number.isdigit() else 0])
        # The scheduler moves the smaller of two blocks, so it has to know their sizes.
        sizeof.register(xp.ndarray, lambda x: x.nbytes)


def basis_block(size: int, block_info: Any = None) -> xp.ndarray:
    """A block of the matrix of the discrete sine transform, made where it will stay. That matrix is its own inverse."""
    (top, bottom), (left, right) = block_info[None]["array-location"]
    rows, columns = xp.ogrid[top + 1 : bottom + 1, left + 1 : right + 1]
    angles: xp.ndarray = (rows * columns % (2 * size + 2)).astype(xp.float32) * (xp.pi / (size + 1))
    return xp.sin(angles) * float((2 / (size + 1)) ** 0.5)


def holdings(dask_worker: Any) -> list[str]:
    places = Counter((type(block), block.device) for block in dask_worker.data.values())
    return [f"worker {dask_worker.name}: {count} of {kind} on {device}" for (kind, device), count in places.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=1024, help="rows and columns of the matrix")
    parser.add_argument("--block", type=int, default=256, help="rows and columns of a block")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--scheduler", help="the address of a cluster that is running")
    options = parser.parse_args()
    if min(options.size, options.block, options.workers) < 1:
        parser.error("sizes and the number of workers are positive")

    with ExitStack() as stack:
        cluster = options.scheduler or stack.enter_context(
            LocalCluster(n_workers=options.workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
        )
        client = stack.enter_context(Client(cluster))
        client.register_plugin(OpenAdapter())

        chunks = normalize_chunks(options.block, (options.size, options.size))
        basis = da.map_blocks(basis_block, options.size, chunks=chunks, meta=xp.empty((0, 0), xp.float32))
        basis = basis.persist()
        product = (basis @ basis).persist()
        wait(product)

        print(*sorted(line for lines in client.run(holdings).values() for line in lines), sep="\n")
        # Only this one number comes back. The product is the identity, so it is the number of rows.
        print(f"sum of squares: {(product * product).sum().compute():.2f}")


if __name__ == "__main__":
    main()
