//! Linear algebra. The last two axes are the matrix, and any before them are batches. Bools and ints are computed as
//! `float64`. A singular or indefinite matrix is an error when a result is read.

use super::calculus::both;
use super::prelude::*;
use super::{Type, products, shapes};
use crate::linalg::{self, hermitian_of, lower_of};

records! {
    Eigen(eigenvalues, eigenvectors);
    Fit(solution, residuals, rank, singular_values);
    Lu(P, L, U);
    Qr(Q, R);
    SignedLogarithm(sign, logabsdet);
    Svd(U, S, Vh);
}

/// Bools and ints as `float64`.
pub struct Floats(Tensor);

/// NumPy's `ord`, as the tensor crate spells it.
pub struct NormOrder(String);

pub struct Upper(bool);

#[derive(PartialEq)]
pub enum QrMode {
    Reduced,
    Complete,
    R,
}

inputs! {
    Floats: Type::ArrayLike, |given, device| Tensor::convert(given, device)?.map(|x| floating(x).map(Self)).transpose();
    NormOrder: Type::Either(&Type::Float, &Type::Choice(&["fro", "nuc"])), |given, _| Ok(match given {
        Argument::Text(name) => Some(Self(name.clone())),
        _ => given.number().map(|number| Self(number.real().to_string())),
    });
}

choices! {
    Upper { "L" => Upper(false), "U" => Upper(true), "l" => Upper(false), "u" => Upper(true) }
    QrMode { "reduced" => QrMode::Reduced, "complete" => QrMode::Complete, "r" => QrMode::R }
}

fn product(a: Tensor, b: Tensor) -> Result<Tensor> {
    crate::matmul(a, b, None, Casting::No)
}

functions! { device;
    /// The lower or upper factor of Hermitian matrices, from that triangle.
    fn cholesky(a: Floats; upper: bool = false) -> Tensor {
        if upper { a.0.cholesky_upper() } else { a.0.cholesky() }
    }

    /// `solve` for the matrices whose lower `cholesky` factor is given.
    fn cholesky_solve(factor: Floats, b: Floats) -> Tensor {
        let (factor, b) = both(factor.0, b.0)?;
        factor.cholesky_solve(b)
    }

    /// Each matrix's norm `p` times that of its inverse, and infinity if it is singular.
    fn cond(x: Floats, p: Option<NormOrder> = null) -> Tensor {
        let are_empty = x.0.shape().iter().rev().take(2).any(|&size| size == 0);
        ensure!(!are_empty, LinAlg, "the matrices of shape {} are empty", Sizes(x.0.shape()));
        x.0.cond(p.as_ref().map_or("2", |order| &order.0).parse()?)
    }

    /// The determinant.
    fn det(a: Floats) -> Tensor {
        a.0.det()
    }

    /// The determinant's sign, and the logarithm of its magnitude.
    fn slogdet(a: Floats) -> SignedLogarithm {
        a.0.slogdet().map(SignedLogarithm::of)
    }

    /// A diagonal of each matrix. Those above the main one have a positive `offset`.
    fn diagonal(x: Array; offset: i64 = 0) -> Array {
        shapes::diagonal(device, x, offset, -2, -1)
    }

    /// The sum of a diagonal of each matrix.
    fn trace(x: Tensor; offset: i64 = 0, dtype: Option<DType> = null) -> Tensor {
        products::trace(device, x, offset, -2, -1, dtype)
    }

    /// The eigenvalues, and eigenvectors of length 1 as columns. Both are always complex.
    fn eig(a: Floats) -> Eigen {
        a.0.eig().map(Eigen::of)
    }

    /// The eigenvalues of `eig`.
    fn eigvals(a: Floats) -> Tensor {
        a.0.eigvals()
    }

    /// The rising eigenvalues and orthonormal eigenvectors of Hermitian matrices, from their lower or upper triangle.
    fn eigh(a: Tensor, UPLO: Upper = "L") -> Eigen {
        lower_of(a, UPLO.0)?.eigh().map(Eigen::of)
    }

    /// The eigenvalues of `eigh`.
    fn eigvalsh(a: Tensor, UPLO: Upper = "L") -> Tensor {
        lower_of(a, UPLO.0).eigvalsh()
    }

    /// The exponential of each square matrix, as in SciPy.
    fn expm(A: Floats) -> Tensor {
        let x = if A.0.rank() < 2 && A.0.len() == 1 { A.0.reshape([1, 1])? } else { A.0 };
        cast(x.clone(), promote(x.dtype(), DType::F32)).expm()
    }

    /// The inverse.
    fn inv(a: Floats) -> Tensor {
        a.0.inv()
    }

    /// The shortest least-squares solution, its squared residuals, and the rank and singular values of `a`. The residuals of
    /// one matrix are empty unless it is tall. Without `rcond`, it is computed in 64 bits.
    fn lstsq(a: Tensor, b: Tensor, rcond: Option<f64> = null) -> Fit {
        linalg::lstsq(a, b, rcond).map(Fit::of)
    }

    /// `P`, `L` and `U` whose product is `a`, by partial pivoting, as in SciPy.
    fn lu(a: Floats) -> Lu {
        a.0.lu().map(Lu::of)
    }

    /// The product of `n` copies of each matrix. A negative `n` takes the inverse.
    fn matrix_power(a: Tensor, n: i64) -> Tensor {
        if n < 0 || a.dtype() != DType::Bool {
            return if n < 0 { floating(a)? } else { a }.matrix_power(n);
        }
        let digits = (0..i64::BITS - n.leading_zeros()).rev().map(|place| n >> place & 1 == 1);
        digits.into_iter().try_fold(a.cast(DType::I8).matrix_power(0).cast(DType::Bool)?, |power, is_one| {
            let square = product(power.clone(), power)?;
            if is_one { product(square, a.clone()) } else { Ok(square) }
        })
    }

    /// How many singular values are above `tol`, or `rtol` times the largest. By default that is `eps` times the longer side.
    fn matrix_rank(
        A: Tensor, tol: Option<Tensor> = null, hermitian: bool = false; rtol: Option<Operand> = null,
    ) -> Tensor {
        ensure!(tol.is_none() || rtol.is_none(), Value, "give `tol` or `rtol`, not both");
        if A.rank() < 2 {
            return A.any(..).count_nonzero(..);
        }
        let x = hermitian_of(A, hermitian)?;
        match (tol, rtol) {
            (Some(tol), _) => {
                let refusal = |_| error!(LinAlg, "a matrix is not finite");
                let finite = wgtensor::binding::unless(&x, &x.is_finite().logical_not()?, "matrix_rank", refusal);
                finite.svdvals().gt(tol.unsqueeze(-1)).count_nonzero(-1)
            }
            (_, Some(rtol)) => x.matrix_rank_with(rtol),
            _ => x.matrix_rank(),
        }
    }

    /// The product of a chain of matrices, in the cheapest order. The first and the last may be vectors.
    fn multi_dot(arrays: Arrays) -> Tensor {
        let factors = Vec::from_iter(arrays.arrays(device)?.into_iter().map(Value::Array));
        let factors = alike(device, &factors, None, Casting::Unsafe)?;
        match &factors[..] {
            [a, b] => return crate::dot(a.clone(), b.clone(), 2),
            [] | [_] => return Tensor::multi_dot(&factors),
            _ => {}
        }
        for (at, factor) in factors.iter().enumerate() {
            let fits = factor.rank() == 2 || factor.rank() == 1 && (at == 0 || at == factors.len() - 1);
            ensure!(fits, LinAlg, "factor {at} of shape {} is no matrix", Sizes(factor.shape()));
        }
        if factors[0].dtype() != DType::Bool {
            return Tensor::multi_dot(&factors);
        }
        factors[1..].iter().cloned().try_fold(factors[0].clone(), product)
    }

    /// `vector_norm` along one axis, or `matrix_norm` over two. With neither `ord` nor `axis`, the 2-norm of all elements.
    fn norm(x: Tensor, ord: Option<NormOrder> = null, axis: Axis = null, keepdims: bool = false) -> Tensor {
        linalg::norm(x, ord.as_ref().map(|order| &*order.0), axis, keepdims)
    }

    /// A norm of each matrix. `ord` is "fro", "nuc", or 1, 2 or infinity with either sign.
    fn matrix_norm(x: Tensor; keepdims: bool = false, ord: Option<NormOrder> = "fro") -> Tensor {
        norm(device, x, ord, Some(vec![-2, -1]), keepdims)
    }

    /// The norm of order `ord` over these axes, or over all. It overflows only where its value does.
    fn vector_norm(x: Floats; axis: Axis = null, keepdims: bool = false, ord: Option<NormOrder> = 2) -> Tensor {
        x.0.vector_norm(linalg::vector_order(ord.as_ref().map(|order| &*order.0))?, axes(axis, keepdims))
    }

    /// The pseudo-inverse, from the singular values above `rtol` (or `rcond`) times the largest. Without either it is
    /// computed in 64 bits.
    fn pinv(a: Tensor, rcond: Option<Operand> = null, hermitian: bool = false; rtol: Option<Operand> = null) -> Tensor {
        ensure!(rcond.is_none() || rtol.is_none(), Value, "give `rcond` or `rtol`, not both");
        linalg::pinv(hermitian_of(a, hermitian)?, rcond.or(rtol))
    }

    /// Orthonormal columns `Q` and an upper triangle `R` whose product is `a`. With "complete", `Q` is square, and "r" gives
    /// `R` alone.
    fn qr(a: Floats, mode: QrMode = "reduced") -> Either<Qr, Tensor> {
        let factors = if mode == QrMode::Complete { a.0.qr_complete() } else { a.0.qr() }?;
        Ok(if mode == QrMode::R { Either::Second(factors.1) } else { Either::First(Qr::of(factors)) })
    }

    /// The `x` for which `matmul(a, x)` is the vector or matrices `b`.
    fn solve(a: Floats, b: Floats) -> Tensor {
        let (a, b) = both(a.0, b.0)?;
        a.solve(b)
    }

    /// `solve` for the upper or lower triangle of `a`, as in SciPy.
    fn solve_triangular(a: Floats, b: Floats; lower: bool = false, unit_diagonal: bool = false) -> Tensor {
        let (a, b) = both(a.0, b.0)?;
        a.solve_triangular(b, linalg::triangle(lower, unit_diagonal))
    }

    /// `U`, the falling singular values `S`, and `Vh`; or unless `compute_uv`, `S` alone. With `full_matrices`, `U` and `Vh`
    /// are square. With `hermitian`, it reads only the lower triangles.
    fn svd(
        a: Tensor, full_matrices: bool = true, compute_uv: bool = true, hermitian: bool = false,
    ) -> Either<Svd, Tensor> {
        let x = hermitian_of(a, hermitian)?;
        if !compute_uv {
            return x.svdvals().map(Either::Second);
        }
        if full_matrices { x.svd() } else { x.svd_reduced() }.map(Svd::of).map(Either::First)
    }

    /// The singular values of `svd`.
    fn svdvals(x: Floats) -> Tensor {
        x.0.svdvals()
    }
}
