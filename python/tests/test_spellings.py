"""The functions that join, cut, index and create arrays, against NumPy's on seeded arguments, good and bad."""

import warnings
import zlib

import numpy as np
import pytest
from comparing import NUMPYS, assert_like_numpy, counting

import wgtensor as xp

# Only reading values compiles kernels, so most rounds check dtypes, shapes, views and errors alone.
ROUNDS, ROUNDS_READ = 40, 4
ERRORS = (ValueError, TypeError, IndexError, OverflowError, KeyError, ZeroDivisionError)


class Draws:
    def __init__(self, seed, dtypes):
        self.rng, self.dtypes = np.random.default_rng(seed), dtypes

    def one(self, *options):
        return options[self.rng.integers(len(options))]

    def int(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def dtype(self):
        return self.one(*self.dtypes)

    def shape(self, least=0, most=3):
        return tuple(self.one(0, 1, 1, 2, 2, 3, 3, 3, 4) for _ in range(self.int(least, most)))

    def array(self, shape=None, least=0, most=3):
        shape = self.shape(least, most) if shape is None else shape
        return np.asarray(self.rng.integers(0, 50, shape)).astype(self.dtype())

    def mask(self, shape):
        return np.asarray(self.rng.random(shape) < 0.5)

    def indices(self, low=-3, high=3, most=1):
        given = np.asarray(self.rng.integers(low, high + 1, self.shape(0, most)))
        return self.one(given, given.tolist())

    def slice(self):
        return slice(self.one(None, -5, -1, 0, 1), self.one(None, -1, 0, 2, 9), self.one(None, 1, 2, -1, -2))

    def axis(self):
        return self.one(None, 0, 0, -1, -1, 1, 2)

    def mode(self):
        return self.one("raise", "wrap", "clip")

    def alike(self):
        shape = self.shape()
        return self.one([self.array(self.one(*[shape] * 7, None)) for _ in range(self.int(0, 3))], self.array(least=1))

    def span(self):
        return slice(self.one(None, -1, 0.5), self.one(2, 3, 2.5), self.one(None, 2, 0.75, 3j, 1j))


def beside(draw, count):
    x = draw.array()
    return x, *(draw.one(draw.array(x.shape), draw.array(x.shape[1:]), draw.int(0, 9), 1.5) for _ in range(count))


def masked(draw):
    x = draw.array()
    return x, draw.mask(draw.one(x.shape, x.shape, x.size, 2)), draw.one(7, [1, 2], draw.array(most=2), [])


def blocks(draw):
    rows, columns = draw.shape(1, 2), draw.shape(1, 2)
    grid = [[draw.array((height, width)) for width in columns] for height in rows]
    return (draw.one(grid, grid, grid[0], [grid, grid], [grid[0], 1], [[1, 2.5], [True, 4]], grid[0][0], tuple(grid)),)


def selection(draw):
    x, default = beside(draw, 1)
    return [draw.mask(x.shape), draw.mask(x.shape[1:])], [x, draw.array(x.shape[1:])][: draw.one(2, 2, 2, 1)], default


def pieces(draw):
    x = draw.array()
    functions = [lambda part: part * part, 3, lambda part: part[::-1], 1][: draw.int(1, 4)]
    return x, draw.one([draw.mask(x.shape), draw.mask(x.shape)], [draw.mask(x.shape)]), functions


def insertion(draw):
    x, axis = draw.array(least=1), draw.axis()
    places = draw.one(draw.int(-3, 3), draw.indices(-1, 2), draw.indices(-1, 2), draw.slice())
    return x, places, draw.one(9, [7], [7, 8], draw.array(most=2), draw.array(x.shape[1:])), axis


def raveling(draw):
    shape, size = draw.shape(1), draw.one((), (3,), (2, 1))
    given = tuple(np.asarray(draw.rng.integers(draw.one(0, 0, -2), max(each, 1), size)) for each in shape)
    return given, draw.one(shape, shape, (2, 2)), draw.mode(), draw.one("C", "F")


def joiner(draw):
    parts = [draw.one(draw.array((2,)), draw.array((2, 2)), draw.array(()), 3, 0.5, slice(2), [1, 2]) for _ in "ab"]
    return ((*draw.one((), (), ("0,2",), ("-1",), ("1,2,0",), ("0,3,1",), ("0,3,-2",), ("x",)), *parts),)


# Each gives the arguments. A last dict holds keywords.
CASES = {
    "vstack hstack dstack column_stack": lambda d: (d.alike(),),
    "concatenate stack": lambda d: (d.alike(), d.int(-2, 2), {"dtype": d.one(None, None, "complex128")}),
    "atleast_1d atleast_2d atleast_3d": lambda d: [d.array() for _ in range(d.int(0, 2))],
    "vsplit hsplit dsplit": lambda d: (d.array(), d.one(1, 2, 3, [1], [2, 1, 7], [])),
    "block": blocks,
    "append": lambda d: (*beside(d, 1), d.axis()),
    "insert": insertion,
    "delete": lambda d: (d.array(), d.one(d.int(-3, 3), d.indices(most=2), d.slice(), d.mask(3)), d.axis()),
    "resize": lambda d: (d.array(), d.one(d.shape(), d.int(-1, 9))),
    "rollaxis": lambda d: (d.array(least=2), d.int(-3, 3), d.int(-4, 4)),
    "rot90": lambda d: (d.array(least=1), d.int(-5, 5), d.one((0, 1), (1, 0), (-1, 0), (1, 2), (0,))),
    "fliplr flipud shape ndim size iscomplexobj isrealobj isfortran iterable": lambda d: (d.array(),),
    "diag_indices_from common_type asanyarray asarray_chkfinite min_scalar_type": lambda d: (d.array(),),
    "diagflat tril_indices_from triu_indices_from": lambda d: (d.array(), d.int(-3, 3)),
    "tril triu": lambda d: (d.array(least=1), d.int(-3, 3)),
    "tri": lambda d: (d.int(0, 4), d.one(None, 0, 3), d.int(-4, 4), d.dtype()),
    "identity": lambda d: (d.int(-1, 4), d.dtype()),
    "tril_indices triu_indices": lambda d: (d.int(0, 4), d.int(-4, 4), d.one(None, 0, 3)),
    "diag_indices": lambda d: (d.int(0, 4), d.int(0, 3)),
    "indices": lambda d: (d.shape(), d.one("int64", "uint8", "float32"), d.one(False, True)),
    "ix_": lambda d: [d.one(d.indices(), d.mask(3), [1, 0], range(0)) for _ in range(d.int(0, 3))],
    "meshgrid": lambda d: (*d.alike(), {"sparse": d.one(False, True), "indexing": d.one("xy", "ij")}),
    "mgrid ogrid": lambda d: (d.one(d.span(), (d.span(),), (d.span(), d.span())),),
    "r_ c_": joiner,
    "ravel_multi_index": raveling,
    "unravel_index": lambda d: (np.array(d.indices(d.one(0, 0, -1), 5, 2), int), d.shape(), d.one("C", "F")),
    "take": lambda d: (d.array(), d.indices(most=2), d.axis(), None, d.mode()),
    "put": lambda d: (d.array(), d.indices(most=2), d.one(7, [1, 2], d.array(most=2)), d.mode()),
    "putmask place": masked,
    "fill_diagonal": lambda d: (d.array(d.one(None, (7, 2), (2, 5), (2, 2, 2))), d.one(7, [8, 9]), d.one(False, True)),
    "choose": lambda d: (
        np.array(d.indices(d.one(0, -2), 2), int),
        d.one(beside(d, 2), d.array(least=1)),
        None,
        d.mode(),
    ),
    "select": selection,
    "piecewise": pieces,
    "compress": lambda d: (d.one(d.mask(d.int(0, 4)), [0, 2], d.mask((1, 1))), d.array(), d.axis()),
    "extract": lambda d: masked(d)[1::-1],
    "array_equal array_equiv": lambda d: d.one(beside(d, 1), [d.array()] * 2, (np.ones((2, 1)), np.ones(2))),
    "apply_along_axis": lambda d: (
        d.one(lambda v: v[::-1], lambda v: v.size, lambda v: v[:, None] * v),
        d.int(-2, 2),
        d.array(),
    ),
    "apply_over_axes": lambda d: (lambda x, axis: x.sum(axis), d.array(least=2), d.one(0, -1, (0, 1), (1, -2), ())),
    "array": lambda d: (d.array(), d.one(None, "complex64"), {"ndmin": d.int(0, 4), "copy": d.one(True, None)}),
    "require": lambda d: (d.array(), d.one(None, "complex64"), d.one(None, "F", ["C", "W"], "CF", ["OWNDATA"], "Q")),
    "fromfunction": lambda d: (lambda *axes: sum(axes) * 2, d.shape(1), {"dtype": d.one(float, "int32")}),
    "promote_types can_cast issubdtype": lambda d: (d.dtype(), d.dtype()),
}


def converted(given, convert, made):
    if isinstance(given, np.ndarray):
        made.append(convert(given))
        return made[-1]
    return type(given)(converted(each, convert, made) for each in given) if type(given) in (list, tuple) else given


def outcome(ns, name, arguments, keywords):
    """What the call gives or raises, and the arrays that it was given. Every other one of those is not dense."""

    def convert(host):
        return ns.array(host) if host.size % 2 or not host.ndim else ns.array(host[::-1].copy())[::-1]

    arrays, function = [], getattr(ns, name)
    try:
        given = converted(arguments, convert, arrays)
        return function(*given, **keywords) if callable(function) else function[given[0]], arrays
    except ERRORS as error:
        return error, arrays


def assert_same(got, want, reads):
    if isinstance(want, (tuple, list)):
        for pair in zip(got, want, strict=True):
            assert_same(*pair, reads)
    elif isinstance(want, (np.ndarray, np.generic)):
        assert (type(got), got.dtype, got.shape) == (xp.Array, want.dtype, want.shape)
        if reads:
            np.testing.assert_allclose(np.asarray(got), want, rtol=1e-15)
    else:
        assert got == want


def check(name, arguments, reads):
    keywords = arguments.pop() if arguments and isinstance(arguments[-1], dict) else {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        warnings.simplefilter("error", np.exceptions.ComplexWarning)
        try:
            want, theirs = outcome(np, name, arguments, keywords)
        except Warning:
            return False
    got, ours = outcome(xp, name, arguments, keywords)
    if isinstance(want, IndexError) and name in ("take", "put") and not isinstance(got, Exception):
        # An index on the GPU is checked by the next read.
        with pytest.raises(IndexError):
            np.asarray(ours[0] if got is None else got)
    elif isinstance(want, Exception):
        assert isinstance(got, tuple(kind for kind in ERRORS if isinstance(want, kind))), (got, want)
    elif isinstance(got, Exception):
        # NumPy does not look at indices that nothing is taken from.
        if not (isinstance(got, IndexError) and name in ("take", "compress", "extract") and not want.size):
            raise got
    else:
        assert_same((got, ours), (want, theirs), reads)
        if isinstance(want, np.ndarray) and want.size and theirs:
            assert xp.shares_memory(got, ours[0]) == np.shares_memory(want, theirs[0])
            assert got.flags.writeable == want.flags.writeable
        return True
    return False


@pytest.mark.parametrize(("name", "case"), [(name, case) for names, case in CASES.items() for name in names.split()])
def test_like_numpy(name, case):
    read = 0
    for number in range(ROUNDS):
        reads = read < ROUNDS_READ
        arguments = list(case(Draws([zlib.crc32(name.encode()), number], ["int32"] if reads else NUMPYS)))
        print(number, arguments)
        read += check(name, arguments, reads)
    assert read


def test_methods_that_change_the_array():
    def program(ns, x):
        grown, shrunk, columns = x.copy(), x.copy(), x.copy("F")
        grown.resize(3, 3, refcheck=False)
        shrunk.resize((2, 1), refcheck=False)
        columns.resize((4, 2), refcheck=False)
        x.put([0, -1, 0], [7, 8])
        return grown, shrunk, columns, x, x.compress([0, 1], 1), (x % 2).choose(-x, 5)

    assert_like_numpy(program, counting(2, 3))
    with pytest.raises(ValueError, match="view"):
        xp.ones(4)[1:].resize(9)


def test_keys_and_iterators():
    x = xp.asarray(counting(2, 2))
    assert (xp.s_[1:], xp.index_exp[1:], xp.s_[0, ...]) == (np.s_[1:], np.index_exp[1:], np.s_[0, ...])
    assert list(xp.ndindex(2, 1)) == list(np.ndindex((2, 1)))
    assert [(index, int(each)) for index, each in xp.ndenumerate(x.T)] == list(np.ndenumerate(counting(2, 2).T))
    assert_like_numpy(lambda ns: (*ns.mask_indices(3, ns.triu, 1), ns.arange(stop=3), ns.arange(1, 3, None, like=None)))


def test_like_chooses_the_library():
    assert type(np.zeros(2, like=xp.ones(1))) is type(xp.eye(2, like=xp.ones(1))) is xp.Array
    assert type(xp.asarray([1], like=np.ones(1))) is np.ndarray
    with pytest.raises(TypeError, match="like"):
        xp.ones(1, like=[1])


def test_a_masked_array_keeps_its_mask():
    masked = np.ma.array([1, 2], mask=[True, False])
    for name, arguments in (("asanyarray", ()), ("atleast_2d", ()), ("flipud", ()), ("take", ([0],))):
        assert getattr(xp, name)(masked, *arguments).mask.sum() == 1


def test_vectorize():
    def program(ns, x):
        @ns.vectorize(otypes=[ns.float32], excluded={"table"})
        def looked_up(a, table):
            return table[a] + ns.abs(-a)

        pair = ns.vectorize(lambda a, b: (max(a, b), a / 2))
        rows = ns.vectorize(lambda row: ns.flip(row), signature="(n)->(n)")
        return looked_up(x, table=range(9)), *pair(x, b=[2, 2, 2]), rows(x)

    assert_like_numpy(program, counting(2, 3))


def test_they_have_gradients_and_read_no_values():
    def total(x):
        picked = xp.select([x > 1], [x]), xp.choose([0, 1, 0], [x, 1]), xp.insert(x, [0, 2], x[:2]), xp.resize(x, 4)
        return xp.r_[(*picked, xp.block([x, x]), xp.delete(x, 1), xp.diagflat(x).ravel())].sum()

    assert xp.grad(total)(xp.arange(3, dtype="float32")).tolist() == [9, 6, 8]


def test_the_rows_of_one_array_join_in_one_kernel():
    x = xp.asarray(counting(500, 2))
    for join in (xp.vstack, xp.hstack, xp.column_stack, xp.stack):
        before = xp.stats().dispatches
        xp.eval(join(x))
        assert xp.stats().dispatches - before <= 1


def test_looser_forms_of_arguments():
    def program(ns, x):
        blank = ns.ndarray((2, 0), dtype=x.dtype), ns.ndarray(0), ns.ndarray([0], bool, order="F")
        return (
            ns.concatenate([x, 3.0], None),
            ns.append(x, 3.0),
            *ns.split(x, 4 / 2),
            ns.ones_like(x, order=None),
            *blank,
        )

    assert_like_numpy(program, counting(4, dtype="float32"))
