# Written by scripts/generate-python: change the Rust, not this.
"""The array crate's functions, which hold NumPy's rules. Each takes all its parameters, in their order."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _native

if TYPE_CHECKING:
    from ._arguments import ArrayLike, Ints, Out
    from ._dtypes import DTypeLike
    from ._native import Array, Blocks, Rng

_ALL = _native.rules()


class rules:
    allclose: Callable[[ArrayLike, ArrayLike, ArrayLike, ArrayLike, object], Array] = _ALL[".allclose"]
    angle: Callable[[ArrayLike, object], Array] = _ALL[".angle"]
    append: Callable[[ArrayLike, ArrayLike, SupportsIndex | None], Array] = _ALL[".append"]
    arange: Callable[[ArrayLike, ArrayLike | None, ArrayLike, DTypeLike | None], Array] = _ALL[".arange"]
    argmax: Callable[[ArrayLike, SupportsIndex | None, object], Array] = _ALL[".argmax"]
    argmin: Callable[[ArrayLike, SupportsIndex | None, object], Array] = _ALL[".argmin"]
    argpartition: Callable[[ArrayLike, Ints, SupportsIndex | None], Array] = _ALL[".argpartition"]
    argsort: Callable[[ArrayLike, SupportsIndex | None, str | None, object | None, object], Array] = _ALL[".argsort"]
    argwhere: Callable[[ArrayLike], Array] = _ALL[".argwhere"]
    array: Callable[[ArrayLike, DTypeLike | None, object | None, str | None, SupportsIndex], Array] = _ALL[".array"]
    array_equal: Callable[[ArrayLike, ArrayLike, object], Array] = _ALL[".array_equal"]
    array_split: Callable[[ArrayLike, SupportsIndex | Ints, SupportsIndex], list[Array]] = _ALL[".array_split"]
    asarray: Callable[[ArrayLike, DTypeLike | None, str | None, object | None], Array] = _ALL[".asarray"]
    ascontiguousarray: Callable[[ArrayLike, DTypeLike | None], Array] = _ALL[".ascontiguousarray"]
    asfortranarray: Callable[[ArrayLike, DTypeLike | None], Array] = _ALL[".asfortranarray"]
    astype: Callable[[ArrayLike, DTypeLike, str | None, str, object], Array] = _ALL[".astype"]
    atleast_1d: Callable[[ArrayLike], Array] = _ALL[".atleast_1d"]
    atleast_2d: Callable[[ArrayLike], Array] = _ALL[".atleast_2d"]
    atleast_3d: Callable[[ArrayLike], Array] = _ALL[".atleast_3d"]
    average: Callable[[ArrayLike, Ints | None, ArrayLike | None, object, object], Any] = _ALL[".average"]
    bartlett: Callable[[SupportsIndex], Array] = _ALL[".bartlett"]
    bincount: Callable[[ArrayLike, ArrayLike | None, SupportsIndex], Array] = _ALL[".bincount"]
    blackman: Callable[[SupportsIndex], Array] = _ALL[".blackman"]
    broadcast_arrays: Callable[[Iterable[ArrayLike]], list[Array]] = _ALL[".broadcast_arrays"]
    broadcast_to: Callable[[ArrayLike, Ints], Array] = _ALL[".broadcast_to"]
    column_stack: Callable[[Out | Iterable[ArrayLike]], Array] = _ALL[".column_stack"]
    concatenate: Callable[[Out | Iterable[ArrayLike], SupportsIndex | None, DTypeLike | None, str], Array] = _ALL[
        ".concatenate"
    ]
    convolve: Callable[[ArrayLike, ArrayLike, str], Array] = _ALL[".convolve"]
    copy: Callable[[ArrayLike, str | None], Array] = _ALL[".copy"]
    copyto: Callable[[Out, ArrayLike, str, ArrayLike], None] = _ALL[".copyto"]
    corrcoef: Callable[[ArrayLike, ArrayLike | None, object, DTypeLike | None], Array] = _ALL[".corrcoef"]
    correlate: Callable[[ArrayLike, ArrayLike, str], Array] = _ALL[".correlate"]
    count_nonzero: Callable[[ArrayLike, Ints | None, object], Array] = _ALL[".count_nonzero"]
    cov: Callable[
        [
            ArrayLike,
            ArrayLike | None,
            object,
            object,
            SupportsIndex | None,
            ArrayLike | None,
            ArrayLike | None,
            DTypeLike | None,
        ],
        Array,
    ] = _ALL[".cov"]
    cross: Callable[[ArrayLike, ArrayLike, SupportsIndex], Array] = _ALL[".cross"]
    cummax: Callable[[ArrayLike, SupportsIndex], Array] = _ALL[".cummax"]
    cummin: Callable[[ArrayLike, SupportsIndex], Array] = _ALL[".cummin"]
    cumprod: Callable[[ArrayLike, SupportsIndex | None, DTypeLike | None, Out | None], Array] = _ALL[".cumprod"]
    cumsum: Callable[[ArrayLike, SupportsIndex | None, DTypeLike | None, Out | None], Array] = _ALL[".cumsum"]
    cumulative_prod: Callable[[ArrayLike, SupportsIndex | None, DTypeLike | None, Out | None, object], Array] = _ALL[
        ".cumulative_prod"
    ]
    cumulative_sum: Callable[[ArrayLike, SupportsIndex | None, DTypeLike | None, Out | None, object], Array] = _ALL[
        ".cumulative_sum"
    ]
    diag: Callable[[ArrayLike, SupportsIndex], Array] = _ALL[".diag"]
    diagonal: Callable[[ArrayLike, SupportsIndex, SupportsIndex, SupportsIndex], Array] = _ALL[".diagonal"]
    diff: Callable[[ArrayLike, SupportsIndex, SupportsIndex, ArrayLike | None, ArrayLike | None], Array] = _ALL[".diff"]
    digitize: Callable[[ArrayLike, ArrayLike, object], Array] = _ALL[".digitize"]
    dot: Callable[[ArrayLike, ArrayLike], Array] = _ALL[".dot"]
    dstack: Callable[[Out | Iterable[ArrayLike]], Array] = _ALL[".dstack"]
    einsum: Callable[[str, Iterable[ArrayLike], DTypeLike | None, str], Array] = _ALL[".einsum"]
    expand_dims: Callable[[ArrayLike, Ints], Array] = _ALL[".expand_dims"]
    extract: Callable[[ArrayLike, ArrayLike], Array] = _ALL[".extract"]
    eye: Callable[[SupportsIndex, SupportsIndex | None, SupportsIndex, DTypeLike | None], Array] = _ALL[".eye"]
    flatnonzero: Callable[[ArrayLike], Array] = _ALL[".flatnonzero"]
    flip: Callable[[ArrayLike, Ints | None], Array] = _ALL[".flip"]
    fliplr: Callable[[ArrayLike], Array] = _ALL[".fliplr"]
    flipud: Callable[[ArrayLike], Array] = _ALL[".flipud"]
    frexp: Callable[[ArrayLike], tuple[Array, Array]] = _ALL[".frexp"]
    full_like: Callable[[ArrayLike, ArrayLike, DTypeLike | None, str | None, Ints | None], Array] = _ALL[".full_like"]
    geomspace: Callable[[ArrayLike, ArrayLike, SupportsIndex, object, DTypeLike | None, SupportsIndex], Array] = _ALL[
        ".geomspace"
    ]
    gradient: Callable[[ArrayLike, Iterable[ArrayLike], Ints | None, SupportsIndex], Any] = _ALL[".gradient"]
    hamming: Callable[[SupportsIndex], Array] = _ALL[".hamming"]
    hanning: Callable[[SupportsIndex], Array] = _ALL[".hanning"]
    histogram: Callable[
        [ArrayLike, str | SupportsIndex | ArrayLike, ArrayLike | Iterable[ArrayLike] | None, object, ArrayLike | None],
        tuple[Array, Array],
    ] = _ALL[".histogram"]
    histogram2d: Callable[
        [ArrayLike, ArrayLike, SupportsIndex | Any, Any | None, object, ArrayLike | None], tuple[Array, Array, Array]
    ] = _ALL[".histogram2d"]
    histogramdd: Callable[
        [ArrayLike, SupportsIndex | Any, Any | None, object, ArrayLike | None], tuple[Array, list[Array]]
    ] = _ALL[".histogramdd"]
    hstack: Callable[[Out | Iterable[ArrayLike], DTypeLike | None, str], Array] = _ALL[".hstack"]
    identity: Callable[[SupportsIndex, DTypeLike | None], Array] = _ALL[".identity"]
    inner: Callable[[ArrayLike, ArrayLike], Array] = _ALL[".inner"]
    interp: Callable[[ArrayLike, ArrayLike, ArrayLike, ArrayLike | None, ArrayLike | None, float | None], Array] = _ALL[
        ".interp"
    ]
    intersect1d: Callable[[ArrayLike, ArrayLike], Array] = _ALL[".intersect1d"]
    isclose: Callable[[ArrayLike, ArrayLike, ArrayLike, ArrayLike, object], Array] = _ALL[".isclose"]
    isin: Callable[[ArrayLike, ArrayLike, object], Array] = _ALL[".isin"]
    kaiser: Callable[[SupportsIndex, float], Array] = _ALL[".kaiser"]
    kron: Callable[[ArrayLike, ArrayLike], Array] = _ALL[".kron"]
    lexsort: Callable[[Out | Iterable[ArrayLike], SupportsIndex], Array] = _ALL[".lexsort"]
    linspace: Callable[[ArrayLike, ArrayLike, SupportsIndex, object, DTypeLike | None, SupportsIndex], Array] = _ALL[
        ".linspace"
    ]
    logspace: Callable[
        [ArrayLike, ArrayLike, SupportsIndex, object, ArrayLike, DTypeLike | None, SupportsIndex], Array
    ] = _ALL[".logspace"]
    matrix_transpose: Callable[[ArrayLike], Array] = _ALL[".matrix_transpose"]
    median: Callable[[ArrayLike, Ints | None, object], Array] = _ALL[".median"]
    meshgrid: Callable[[Iterable[ArrayLike], object, object, str], list[Array]] = _ALL[".meshgrid"]
    modf: Callable[[ArrayLike], tuple[Array, Array]] = _ALL[".modf"]
    moveaxis: Callable[[ArrayLike, Ints, Ints], Array] = _ALL[".moveaxis"]
    nan_to_num: Callable[[ArrayLike, ArrayLike, ArrayLike | None, ArrayLike | None], Array] = _ALL[".nan_to_num"]
    nanargmax: Callable[[ArrayLike, SupportsIndex | None, object], Array] = _ALL[".nanargmax"]
    nanargmin: Callable[[ArrayLike, SupportsIndex | None, object], Array] = _ALL[".nanargmin"]
    nancumprod: Callable[[ArrayLike, SupportsIndex | None, DTypeLike | None, Out | None], Array] = _ALL[".nancumprod"]
    nancumsum: Callable[[ArrayLike, SupportsIndex | None, DTypeLike | None, Out | None], Array] = _ALL[".nancumsum"]
    nanmax: Callable[[ArrayLike, Ints | None, Out | None, object, ArrayLike | None, ArrayLike], Array] = _ALL[".nanmax"]
    nanmean: Callable[[ArrayLike, Ints | None, DTypeLike | None, Out | None, object, ArrayLike], Array] = _ALL[
        ".nanmean"
    ]
    nanmedian: Callable[[ArrayLike, Ints | None, object], Array] = _ALL[".nanmedian"]
    nanmin: Callable[[ArrayLike, Ints | None, Out | None, object, ArrayLike | None, ArrayLike], Array] = _ALL[".nanmin"]
    nanpercentile: Callable[
        [ArrayLike, ArrayLike | Iterable[ArrayLike], Ints | None, str, object, ArrayLike | None], Array
    ] = _ALL[".nanpercentile"]
    nanprod: Callable[
        [ArrayLike, Ints | None, DTypeLike | None, Out | None, object, ArrayLike | None, ArrayLike], Array
    ] = _ALL[".nanprod"]
    nanquantile: Callable[
        [ArrayLike, ArrayLike | Iterable[ArrayLike], Ints | None, str, object, ArrayLike | None], Array
    ] = _ALL[".nanquantile"]
    nanstd: Callable[
        [ArrayLike, Ints | None, DTypeLike | None, Out | None, float, object, ArrayLike, ArrayLike | None, float], Array
    ] = _ALL[".nanstd"]
    nansum: Callable[
        [ArrayLike, Ints | None, DTypeLike | None, Out | None, object, ArrayLike | None, ArrayLike], Array
    ] = _ALL[".nansum"]
    nanvar: Callable[
        [ArrayLike, Ints | None, DTypeLike | None, Out | None, float, object, ArrayLike, ArrayLike | None, float], Array
    ] = _ALL[".nanvar"]
    nonzero: Callable[[ArrayLike], list[Array]] = _ALL[".nonzero"]
    one_hot: Callable[[ArrayLike, SupportsIndex], Array] = _ALL[".one_hot"]
    ones_like: Callable[[ArrayLike, DTypeLike | None, str | None, Ints | None], Array] = _ALL[".ones_like"]
    outer: Callable[[ArrayLike, ArrayLike], Array] = _ALL[".outer"]
    packbits: Callable[[ArrayLike, SupportsIndex | None, str], Array] = _ALL[".packbits"]
    pad: Callable[[ArrayLike, Any, str, Any | None, Any | None, Any | None, str | None], Array] = _ALL[".pad"]
    partition: Callable[[ArrayLike, Ints, SupportsIndex | None], Array] = _ALL[".partition"]
    percentile: Callable[
        [ArrayLike, ArrayLike | Iterable[ArrayLike], Ints | None, str, object, ArrayLike | None], Array
    ] = _ALL[".percentile"]
    poly: Callable[[ArrayLike], Array] = _ALL[".poly"]
    polyder: Callable[[ArrayLike, SupportsIndex], Array] = _ALL[".polyder"]
    polydiv: Callable[[ArrayLike, ArrayLike], tuple[Array, Array]] = _ALL[".polydiv"]
    polyfit: Callable[[ArrayLike, ArrayLike, SupportsIndex, float | None, object, ArrayLike | None], Any] = _ALL[
        ".polyfit"
    ]
    polyint: Callable[[ArrayLike, SupportsIndex, ArrayLike], Array] = _ALL[".polyint"]
    polyval: Callable[[ArrayLike, ArrayLike], Array] = _ALL[".polyval"]
    ptp: Callable[[ArrayLike, Ints | None, object], Array] = _ALL[".ptp"]
    quantile: Callable[
        [ArrayLike, ArrayLike | Iterable[ArrayLike], Ints | None, str, object, ArrayLike | None], Array
    ] = _ALL[".quantile"]
    repeat: Callable[[ArrayLike, SupportsIndex | ArrayLike, SupportsIndex | None], Array] = _ALL[".repeat"]
    roll: Callable[[ArrayLike, Ints, Ints | None], Array] = _ALL[".roll"]
    round: Callable[[ArrayLike, SupportsIndex], Array] = _ALL[".round"]
    searchsorted: Callable[[ArrayLike, ArrayLike, str, ArrayLike | None], Array] = _ALL[".searchsorted"]
    setdiff1d: Callable[[ArrayLike, ArrayLike], Array] = _ALL[".setdiff1d"]
    setxor1d: Callable[[ArrayLike, ArrayLike], Array] = _ALL[".setxor1d"]
    sliding_window_view: Callable[[ArrayLike, Ints, Ints | None], Array] = _ALL[".sliding_window_view"]
    sort: Callable[[ArrayLike, SupportsIndex | None, str | None, object | None, object], Array] = _ALL[".sort"]
    split: Callable[[ArrayLike, SupportsIndex | Ints, SupportsIndex], list[Array]] = _ALL[".split"]
    squeeze: Callable[[ArrayLike, Ints | None], Array] = _ALL[".squeeze"]
    stack: Callable[[Out | Iterable[ArrayLike], SupportsIndex, DTypeLike | None, str], Array] = _ALL[".stack"]
    std: Callable[
        [ArrayLike, Ints | None, DTypeLike | None, Out | None, float, object, ArrayLike, ArrayLike | None, float], Array
    ] = _ALL[".std"]
    swapaxes: Callable[[ArrayLike, SupportsIndex, SupportsIndex], Array] = _ALL[".swapaxes"]
    take: Callable[[ArrayLike, ArrayLike, SupportsIndex | None, str], Array] = _ALL[".take"]
    take_along_axis: Callable[[ArrayLike, ArrayLike, SupportsIndex | None], Array] = _ALL[".take_along_axis"]
    tensordot: Callable[[ArrayLike, ArrayLike, SupportsIndex | Any], Array] = _ALL[".tensordot"]
    tile: Callable[[ArrayLike, Ints], Array] = _ALL[".tile"]
    top_k: Callable[[ArrayLike, SupportsIndex, SupportsIndex, object], tuple[Array, Array]] = _ALL[".top_k"]
    trace: Callable[[ArrayLike, SupportsIndex, SupportsIndex, SupportsIndex, DTypeLike | None], Array] = _ALL[".trace"]
    transpose: Callable[[ArrayLike, Ints | None], Array] = _ALL[".transpose"]
    trapezoid: Callable[[ArrayLike, ArrayLike | None, ArrayLike, SupportsIndex], Array] = _ALL[".trapezoid"]
    tri: Callable[[SupportsIndex, SupportsIndex | None, SupportsIndex, DTypeLike | None], Array] = _ALL[".tri"]
    tril: Callable[[ArrayLike, SupportsIndex], Array] = _ALL[".tril"]
    triu: Callable[[ArrayLike, SupportsIndex], Array] = _ALL[".triu"]
    union1d: Callable[[ArrayLike, ArrayLike], Array] = _ALL[".union1d"]
    unique: Callable[[ArrayLike, object, object, object, SupportsIndex | None, object], Any] = _ALL[".unique"]
    unique_all: Callable[[ArrayLike], tuple[Array, Array, Array, Array]] = _ALL[".unique_all"]
    unique_counts: Callable[[ArrayLike], tuple[Array, Array]] = _ALL[".unique_counts"]
    unique_inverse: Callable[[ArrayLike], tuple[Array, Array]] = _ALL[".unique_inverse"]
    unique_values: Callable[[ArrayLike], Array] = _ALL[".unique_values"]
    unpackbits: Callable[[ArrayLike, SupportsIndex | None, str], Array] = _ALL[".unpackbits"]
    unstack: Callable[[ArrayLike, SupportsIndex], list[Array]] = _ALL[".unstack"]
    unwrap: Callable[[ArrayLike, float | None, SupportsIndex, ArrayLike], Array] = _ALL[".unwrap"]
    vander: Callable[[ArrayLike, SupportsIndex | None, object], Array] = _ALL[".vander"]
    var: Callable[
        [ArrayLike, Ints | None, DTypeLike | None, Out | None, float, object, ArrayLike, ArrayLike | None, float], Array
    ] = _ALL[".var"]
    vdot: Callable[[ArrayLike, ArrayLike], Array] = _ALL[".vdot"]
    vecdot: Callable[[ArrayLike, ArrayLike, SupportsIndex], Array] = _ALL[".vecdot"]
    vstack: Callable[[Out | Iterable[ArrayLike], DTypeLike | None, str], Array] = _ALL[".vstack"]
    where: Callable[[ArrayLike, ArrayLike | None, ArrayLike | None], Any] = _ALL[".where"]
    zeros_like: Callable[[ArrayLike, DTypeLike | None, str | None, Ints | None], Array] = _ALL[".zeros_like"]


class fft_rules:
    dct: Callable[[ArrayLike, SupportsIndex, SupportsIndex | None, SupportsIndex, str | None, object | None], Array] = (
        _ALL["fft.dct"]
    )
    fft: Callable[[ArrayLike, SupportsIndex | None, SupportsIndex, str | None], Array] = _ALL["fft.fft"]
    fft2: Callable[[ArrayLike, Ints | None, Ints | None, str | None], Array] = _ALL["fft.fft2"]
    fftfreq: Callable[[SupportsIndex, float, DTypeLike | None], Array] = _ALL["fft.fftfreq"]
    fftn: Callable[[ArrayLike, Ints | None, Ints | None, str | None], Array] = _ALL["fft.fftn"]
    fftshift: Callable[[ArrayLike, Ints | None], Array] = _ALL["fft.fftshift"]
    hfft: Callable[[ArrayLike, SupportsIndex | None, SupportsIndex, str | None], Array] = _ALL["fft.hfft"]
    hfft2: Callable[[ArrayLike, Ints | None, Ints | None, str | None], Array] = _ALL["fft.hfft2"]
    hfftn: Callable[[ArrayLike, Ints | None, Ints | None, str | None], Array] = _ALL["fft.hfftn"]
    idct: Callable[
        [ArrayLike, SupportsIndex, SupportsIndex | None, SupportsIndex, str | None, object | None], Array
    ] = _ALL["fft.idct"]
    ifft: Callable[[ArrayLike, SupportsIndex | None, SupportsIndex, str | None], Array] = _ALL["fft.ifft"]
    ifft2: Callable[[ArrayLike, Ints | None, Ints | None, str | None], Array] = _ALL["fft.ifft2"]
    ifftn: Callable[[ArrayLike, Ints | None, Ints | None, str | None], Array] = _ALL["fft.ifftn"]
    ifftshift: Callable[[ArrayLike, Ints | None], Array] = _ALL["fft.ifftshift"]
    ihfft: Callable[[ArrayLike, SupportsIndex | None, SupportsIndex, str | None], Array] = _ALL["fft.ihfft"]
    ihfft2: Callable[[ArrayLike, Ints | None, Ints | None, str | None], Array] = _ALL["fft.ihfft2"]
    ihfftn: Callable[[ArrayLike, Ints | None, Ints | None, str | None], Array] = _ALL["fft.ihfftn"]
    irfft: Callable[[ArrayLike, SupportsIndex | None, SupportsIndex, str | None], Array] = _ALL["fft.irfft"]
    irfft2: Callable[[ArrayLike, Ints | None, Ints | None, str | None], Array] = _ALL["fft.irfft2"]
    irfftn: Callable[[ArrayLike, Ints | None, Ints | None, str | None], Array] = _ALL["fft.irfftn"]
    rfft: Callable[[ArrayLike, SupportsIndex | None, SupportsIndex, str | None], Array] = _ALL["fft.rfft"]
    rfft2: Callable[[ArrayLike, Ints | None, Ints | None, str | None], Array] = _ALL["fft.rfft2"]
    rfftfreq: Callable[[SupportsIndex, float, DTypeLike | None], Array] = _ALL["fft.rfftfreq"]
    rfftn: Callable[[ArrayLike, Ints | None, Ints | None, str | None], Array] = _ALL["fft.rfftn"]


class linalg_rules:
    cholesky: Callable[[ArrayLike, object], Array] = _ALL["linalg.cholesky"]
    cond: Callable[[ArrayLike, float | str | None], Array] = _ALL["linalg.cond"]
    det: Callable[[ArrayLike], Array] = _ALL["linalg.det"]
    diagonal: Callable[[ArrayLike, SupportsIndex], Array] = _ALL["linalg.diagonal"]
    eig: Callable[[ArrayLike], tuple[Array, Array]] = _ALL["linalg.eig"]
    eigh: Callable[[ArrayLike, str], tuple[Array, Array]] = _ALL["linalg.eigh"]
    eigvals: Callable[[ArrayLike], Array] = _ALL["linalg.eigvals"]
    eigvalsh: Callable[[ArrayLike, str], Array] = _ALL["linalg.eigvalsh"]
    expm: Callable[[ArrayLike], Array] = _ALL["linalg.expm"]
    inv: Callable[[ArrayLike], Array] = _ALL["linalg.inv"]
    lstsq: Callable[[ArrayLike, ArrayLike, float | None], tuple[Array, Array, Array, Array]] = _ALL["linalg.lstsq"]
    lu: Callable[[ArrayLike], tuple[Array, Array, Array]] = _ALL["linalg.lu"]
    matrix_norm: Callable[[ArrayLike, object, float | str | None], Array] = _ALL["linalg.matrix_norm"]
    matrix_power: Callable[[ArrayLike, SupportsIndex], Array] = _ALL["linalg.matrix_power"]
    matrix_rank: Callable[[ArrayLike, ArrayLike | None, object, ArrayLike | None], Array] = _ALL["linalg.matrix_rank"]
    multi_dot: Callable[[Out | Iterable[ArrayLike]], Array] = _ALL["linalg.multi_dot"]
    norm: Callable[[ArrayLike, float | str | None, Ints | None, object], Array] = _ALL["linalg.norm"]
    pinv: Callable[[ArrayLike, ArrayLike | None, object, ArrayLike | None], Array] = _ALL["linalg.pinv"]
    qr: Callable[[ArrayLike, str], Any] = _ALL["linalg.qr"]
    slogdet: Callable[[ArrayLike], tuple[Array, Array]] = _ALL["linalg.slogdet"]
    solve: Callable[[ArrayLike, ArrayLike], Array] = _ALL["linalg.solve"]
    solve_triangular: Callable[[ArrayLike, ArrayLike, object, object], Array] = _ALL["linalg.solve_triangular"]
    svd: Callable[[ArrayLike, object, object, object], Any] = _ALL["linalg.svd"]
    svdvals: Callable[[ArrayLike], Array] = _ALL["linalg.svdvals"]
    trace: Callable[[ArrayLike, SupportsIndex, DTypeLike | None], Array] = _ALL["linalg.trace"]
    vector_norm: Callable[[ArrayLike, Ints | None, object, float | str | None], Array] = _ALL["linalg.vector_norm"]


class nn_rules:
    adaptive_avg_pool2d: Callable[[ArrayLike, Ints], Array] = _ALL["nn.adaptive_avg_pool2d"]
    avg_pool1d: Callable[[ArrayLike, Ints, Ints | None, Ints, object, object], Array] = _ALL["nn.avg_pool1d"]
    avg_pool2d: Callable[[ArrayLike, Ints, Ints | None, Ints, object, object], Array] = _ALL["nn.avg_pool2d"]
    conv1d: Callable[[ArrayLike, ArrayLike, ArrayLike | None, Ints, str | Ints, Ints, SupportsIndex], Array] = _ALL[
        "nn.conv1d"
    ]
    conv2d: Callable[[ArrayLike, ArrayLike, ArrayLike | None, Ints, str | Ints, Ints, SupportsIndex], Array] = _ALL[
        "nn.conv2d"
    ]
    conv3d: Callable[[ArrayLike, ArrayLike, ArrayLike | None, Ints, str | Ints, Ints, SupportsIndex], Array] = _ALL[
        "nn.conv3d"
    ]
    conv_transpose1d: Callable[
        [ArrayLike, ArrayLike, ArrayLike | None, Ints, Ints, Ints, SupportsIndex, Ints], Array
    ] = _ALL["nn.conv_transpose1d"]
    conv_transpose2d: Callable[
        [ArrayLike, ArrayLike, ArrayLike | None, Ints, Ints, Ints, SupportsIndex, Ints], Array
    ] = _ALL["nn.conv_transpose2d"]
    cross_entropy: Callable[[ArrayLike, ArrayLike, ArrayLike | None, SupportsIndex, str, float], Array] = _ALL[
        "nn.cross_entropy"
    ]
    gelu: Callable[[ArrayLike, str], Array] = _ALL["nn.gelu"]
    group_norm: Callable[[ArrayLike, SupportsIndex, ArrayLike | None, ArrayLike | None, float], Array] = _ALL[
        "nn.group_norm"
    ]
    interpolate: Callable[
        [ArrayLike, Ints | None, float | Iterable[float] | None, str, object, object, object], Array
    ] = _ALL["nn.interpolate"]
    layer_norm: Callable[[ArrayLike, Ints, ArrayLike | None, ArrayLike | None, float], Array] = _ALL["nn.layer_norm"]
    linear: Callable[[ArrayLike, Blocks | ArrayLike, ArrayLike | None], Array] = _ALL["nn.linear"]
    log_softmax: Callable[[ArrayLike, SupportsIndex], Array] = _ALL["nn.log_softmax"]
    max_pool1d: Callable[[ArrayLike, Ints, Ints | None, Ints, Ints, object], Array] = _ALL["nn.max_pool1d"]
    max_pool2d: Callable[[ArrayLike, Ints, Ints | None, Ints, Ints, object], Array] = _ALL["nn.max_pool2d"]
    rms_norm: Callable[[ArrayLike, Ints, ArrayLike | None, float | None], Array] = _ALL["nn.rms_norm"]
    rope: Callable[[ArrayLike, ArrayLike, float, object], Array] = _ALL["nn.rope"]
    scaled_dot_product_attention: Callable[
        [ArrayLike, ArrayLike, ArrayLike, ArrayLike | None, object, float | None, object], Array
    ] = _ALL["nn.scaled_dot_product_attention"]
    softmax: Callable[[ArrayLike, SupportsIndex], Array] = _ALL["nn.softmax"]
    softplus: Callable[[ArrayLike, float, float], Array] = _ALL["nn.softplus"]


class random_rules:
    bernoulli: Callable[[Rng, ArrayLike, Ints | None], Array] = _ALL["random.bernoulli"]
    beta: Callable[[Rng, ArrayLike, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.beta"]
    binomial: Callable[[Rng, ArrayLike, ArrayLike, Ints | None], Array] = _ALL["random.binomial"]
    bytes: Callable[[Rng, SupportsIndex], Array] = _ALL["random.bytes"]
    categorical: Callable[[Rng, ArrayLike, SupportsIndex, Ints | None], Array] = _ALL["random.categorical"]
    chisquare: Callable[[Rng, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.chisquare"]
    choice: Callable[[Rng, SupportsIndex | ArrayLike, Ints | None, object, ArrayLike | None, SupportsIndex], Array] = (
        _ALL["random.choice"]
    )
    dirichlet: Callable[[Rng, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.dirichlet"]
    exponential: Callable[[Rng, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.exponential"]
    f: Callable[[Rng, ArrayLike, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.f"]
    gamma: Callable[[Rng, ArrayLike, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.gamma"]
    geometric: Callable[[Rng, ArrayLike, Ints | None], Array] = _ALL["random.geometric"]
    gumbel: Callable[[Rng, ArrayLike, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.gumbel"]
    hypergeometric: Callable[[Rng, ArrayLike, ArrayLike, ArrayLike, Ints | None], Array] = _ALL["random.hypergeometric"]
    integers: Callable[[Rng, ArrayLike, ArrayLike | None, Ints | None, DTypeLike | None, object], Array] = _ALL[
        "random.integers"
    ]
    laplace: Callable[[Rng, ArrayLike, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.laplace"]
    logistic: Callable[[Rng, ArrayLike, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.logistic"]
    lognormal: Callable[[Rng, ArrayLike, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.lognormal"]
    logseries: Callable[[Rng, ArrayLike, Ints | None], Array] = _ALL["random.logseries"]
    multinomial: Callable[[Rng, ArrayLike, ArrayLike, Ints | None], Array] = _ALL["random.multinomial"]
    multivariate_hypergeometric: Callable[[Rng, ArrayLike, ArrayLike, Ints | None], Array] = _ALL[
        "random.multivariate_hypergeometric"
    ]
    multivariate_normal: Callable[[Rng, ArrayLike, ArrayLike, Ints | None, float, str, DTypeLike | None], Array] = _ALL[
        "random.multivariate_normal"
    ]
    negative_binomial: Callable[[Rng, ArrayLike, ArrayLike, Ints | None], Array] = _ALL["random.negative_binomial"]
    noncentral_chisquare: Callable[[Rng, ArrayLike, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL[
        "random.noncentral_chisquare"
    ]
    noncentral_f: Callable[[Rng, ArrayLike, ArrayLike, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL[
        "random.noncentral_f"
    ]
    normal: Callable[[Rng, ArrayLike, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.normal"]
    pareto: Callable[[Rng, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.pareto"]
    permutation: Callable[[Rng, SupportsIndex | ArrayLike, SupportsIndex], Array] = _ALL["random.permutation"]
    permuted: Callable[[Rng, ArrayLike, SupportsIndex | None], Array] = _ALL["random.permuted"]
    poisson: Callable[[Rng, ArrayLike, Ints | None], Array] = _ALL["random.poisson"]
    power: Callable[[Rng, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.power"]
    random: Callable[[Rng, Ints | None, DTypeLike | None], Array] = _ALL["random.random"]
    rayleigh: Callable[[Rng, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.rayleigh"]
    shuffle: Callable[[Rng, Out, SupportsIndex], None] = _ALL["random.shuffle"]
    standard_cauchy: Callable[[Rng, Ints | None, DTypeLike | None], Array] = _ALL["random.standard_cauchy"]
    standard_exponential: Callable[[Rng, Ints | None, DTypeLike | None], Array] = _ALL["random.standard_exponential"]
    standard_gamma: Callable[[Rng, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.standard_gamma"]
    standard_normal: Callable[[Rng, Ints | None, DTypeLike | None], Array] = _ALL["random.standard_normal"]
    standard_t: Callable[[Rng, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.standard_t"]
    triangular: Callable[[Rng, ArrayLike, ArrayLike, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL[
        "random.triangular"
    ]
    uniform: Callable[[Rng, ArrayLike, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.uniform"]
    vonmises: Callable[[Rng, ArrayLike, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.vonmises"]
    wald: Callable[[Rng, ArrayLike, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.wald"]
    weibull: Callable[[Rng, ArrayLike, Ints | None, DTypeLike | None], Array] = _ALL["random.weibull"]
    zipf: Callable[[Rng, ArrayLike, Ints | None], Array] = _ALL["random.zipf"]


class special_rules:
    log_softmax: Callable[[ArrayLike, Ints | None], Array] = _ALL["special.log_softmax"]
    logsumexp: Callable[[ArrayLike, Ints | None, ArrayLike | None, object, object], Any] = _ALL["special.logsumexp"]
    polygamma: Callable[[ArrayLike, ArrayLike], Array] = _ALL["special.polygamma"]
    softmax: Callable[[ArrayLike, Ints | None], Array] = _ALL["special.softmax"]
